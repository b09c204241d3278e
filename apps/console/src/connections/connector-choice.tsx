import type { Connector } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { lookOf } from '../flow/connector-look';
import { Choices } from '../ui/choices';
import { Notice } from '../ui/notice';

const HINTS: Partial<Record<string, string>> = {
  'source postgres-cdc': 'Every change, from its log',
  'source polling': 'MySQL or PostgreSQL, by query',
  'source mongodb': 'Every change to a collection',
  'source kafka': 'JSON, Avro or Debezium',
  'destination postgres': 'Tables that follow the source',
  'destination kafka': 'A record for each change',
  'destination http': 'Webhooks, or calls of an API',
};

interface Props {
  readonly label: string;
  readonly connectors: readonly Connector[];
  readonly value: string;
  readonly onChange: (type: string) => void;
}

export function ConnectorChoice({ connectors, ...choice }: Props): ReactNode {
  const options = connectors.map(({ kind, type, app }) => ({
    value: type,
    label: lookOf(type).title,
    icon: lookOf(type).icon,
    hint: app ? `By the app ${app.name}` : HINTS[`${kind} ${type}`],
  }));
  const { app } = connectors.find(({ type }) => type === choice.value) ?? {};
  return (
    <>
      <Choices {...choice} options={options} />
      {app && !app.running && (
        <Notice tone="warn" fix="Start the app.">
          The connector app “{app.name}” is not running, so nothing of this type can be checked or synced.
        </Notice>
      )}
    </>
  );
}
