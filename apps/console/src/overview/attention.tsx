import { counted, type Listener } from '@millrace/api-client';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { ResumeButton } from '../flow/resume-button';
import { listenerPath } from '../shell/location';
import { StarvedTopics } from '../topics/starved';
import { Button, LinkButton } from '../ui/button';
import { Notice } from '../ui/notice';
import { SomeOf } from '../ui/some-of';
import { type SharedTrouble, shareTroubles, type Troubled } from './arrange';

const SHOWN_AT_FIRST = 3;
const SHOWN_PER_PRESS = 20;
const MAX_NAMED = 4;

function Names({ listeners, tab }: { listeners: readonly Listener[]; tab: string }): ReactNode {
  return (
    <SomeOf items={listeners} most={MAX_NAMED}>
      {({ name }) => (
        <Link href={listenerPath(name) + tab} className="trouble-name">
          <bdi>{name}</bdi>
        </Link>
      )}
    </SomeOf>
  );
}

function Item({ trouble: { kind, message, fix, listeners } }: { trouble: SharedTrouble }): ReactNode {
  const only = listeners.length === 1 ? listeners[0] : undefined;
  const tab = kind === 'dead-letters' ? '/dead-letters' : '';
  const action = tab
    ? only && (
        <LinkButton small href={listenerPath(only.name) + tab}>
          See {counted(only.deadLetters, 'dead letter')}
        </LinkButton>
      )
    : only && kind === 'failure' && <ResumeButton listener={only} />;
  return (
    <Notice
      tone={kind === 'failure' ? 'bad' : 'warn'}
      title={<Names listeners={listeners} tab={tab} />}
      fix={fix}
      actions={action}
    >
      {message}
    </Notice>
  );
}

export function Attention({ troubled }: { troubled: readonly Troubled[] }): ReactNode {
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  const troubles = shareTroubles(troubled);
  return (
    <section className="attention stack tight" aria-label="What is wrong">
      <StarvedTopics />
      {troubles.slice(0, shown).map((trouble) => (
        <Item key={trouble.id} trouble={trouble} />
      ))}
      {troubles.length > shown && (
        <div>
          <Button small onClick={() => setShown(shown + SHOWN_PER_PRESS)}>
            {counted(troubles.length - shown, 'more problem')}
          </Button>
        </div>
      )}
    </section>
  );
}
