import { formatCount } from '@millrace/api-client';
import { type ReactNode, useState } from 'react';
import type { Cell } from './pairs';
import './rows.css';

const SHOWN_CHARACTERS = 240;
const BRIEF_CHARACTERS = 36;
/** What would show as nothing, or turn the text around it. */
const UNSEEN = /([^\P{Cc}\n\t]|[\p{Bidi_Control}\u200b\ufeff])/u;

const Word = ({ children }: { children: string }): ReactNode => <span className="value-word">{children}</span>;

function spelled(text: string): ReactNode[] {
  const codeOf = (character: string): string =>
    `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  return text.split(UNSEEN).map((part, index) => (index % 2 ? <Word key={index}>{codeOf(part)}</Word> : part));
}

// Half of a surrogate pair would show as a broken character.
const startOf = (text: string, length: number): string => text.slice(0, length).replace(/[\ud800-\udbff]$/, '');

interface Props {
  readonly value: Cell;
  /** What it means that there is no value. */
  readonly absent?: string;
  /** For one line: a long value is cut, with no button for the rest. */
  readonly brief?: boolean;
}

/** A value as the source's own text. NULL, empty text and a value that was not sent each look like no text can. */
export function Value({ value, absent = 'not sent', brief }: Props): ReactNode {
  const [isWhole, setWhole] = useState(false);
  if (value === undefined) return <span className="value-absent">{absent}</span>;
  if (!value) return <Word>{value === null ? 'NULL' : 'empty'}</Word>;
  const limit = brief ? BRIEF_CHARACTERS : SHOWN_CHARACTERS;
  const isCut = value.length > limit && !isWhole;
  return (
    <>
      <bdi className={brief ? 'mono' : 'mono value'}>{spelled(isCut ? startOf(value, limit) : value)}</bdi>
      {isCut && '…'}
      {value.length > limit && !brief && (
        <button type="button" className="value-more" onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show less' : `Show ${formatCount(value.length - limit)} more characters`}
        </button>
      )}
    </>
  );
}
