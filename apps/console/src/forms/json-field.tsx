import type { Json } from '@millrace/api-client';
import { isSafeNumber, parse } from 'lossless-json';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { TextArea } from '../ui/field';
import type { FieldProps } from './schema';
import { useControl } from './use-control';

function requireExact(digits: string): number {
  if (isSafeNumber(digits)) return Number(digits);
  throw new Error(`${digits} would lose digits as a number, so put it in quotes`);
}

/** For a value whose schema says too little for a form. */
export function JsonField(props: FieldProps): ReactNode {
  const [labelling, set] = useControl(props);
  const [text, setText] = useState(props.value === undefined ? '' : JSON.stringify(props.value, null, 2));
  const [complaint, setComplaint] = useState('');
  const area = useRef<HTMLTextAreaElement>(null);
  // The browser then keeps the form from being sent with the last good value.
  useEffect(() => area.current?.setCustomValidity(complaint), [complaint]);
  const read = (typed: string): void => {
    setText(typed);
    try {
      set(typed.trim() ? (parse(typed, undefined, requireExact) as Json) : undefined);
      setComplaint('');
    } catch (error) {
      setComplaint(`This is not JSON that can be sent: ${(error as Error).message}.`);
    }
  };
  return (
    <TextArea
      {...labelling}
      ref={area}
      error={complaint || labelling.error}
      placeholder="JSON"
      rows={Math.min(Math.max(3, text.split('\n').length), 16)}
      value={text}
      onChange={read}
    />
  );
}
