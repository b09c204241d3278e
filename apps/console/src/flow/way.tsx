import type { Flow, Listener } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { connectionPath } from '../shell/location';
import { lookOf } from './connector-look';
import { conditionOf } from './state-badge';
import { seen } from './watch';
import './way.css';

function End({ role, end, large }: { role: string; end: Flow['destination']; large?: boolean }): ReactNode {
  const { title, icon: Icon } = lookOf(end.type);
  const { connection, label } = end;
  const place = connection && large ? <Link href={connectionPath(connection)}>{connection}</Link> : connection;
  return (
    <div className="way-end" title={[title, connection, label].filter(Boolean).join('\n')}>
      <span>
        <Icon />
      </span>
      <div>
        <span className="visually-hidden">{role} </span>
        <div className="clipped">{place ?? title}</div>
        <div className="clipped muted small">{label ?? title}</div>
      </div>
    </div>
  );
}

/** From source to topic to destination. The channel runs while changes flow, and breaks when the listener fails. */
export function Way({ listener, large }: { listener: Listener; large?: boolean }): ReactNode {
  const { source, topic, destination, paused } = listener.flow;
  const { tone } = conditionOf(listener);
  const isOpen = listener.state === 'Running' && !paused;
  const water = isOpen ? (seen.of(listener).at(-1)?.rate ? 'flowing' : 'still') : 'dry';
  return (
    <div className={large ? 'way large' : 'way'}>
      <End role="From" end={source} large={large} />
      <div className="way-channel" data-tone={isOpen ? 'info' : tone} data-water={water}>
        {topic !== null && (
          <span className="clipped" title={`Topic ${topic}`}>
            <span className={large ? 'muted wide-only' : 'visually-hidden'}>topic </span>
            {topic}
          </span>
        )}
      </div>
      <End role="to" end={destination} large={large} />
    </div>
  );
}
