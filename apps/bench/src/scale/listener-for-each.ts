import type { Config } from '@millrace/api-client';

/** A config with a listener and a sync for each of these tables of the schema `many`. */
export function listenerForEach(names: readonly string[]): Config {
  const each = (body: (name: string) => object): Record<string, object> =>
    Object.fromEntries(names.map((name) => [name, body(name)]));
  return {
    syncs: each(() => ({ destination: { type: 'postgres', connection: 'target' } })),
    listeners: each((name) => ({
      eventConnectorType: 'postgres-cdc',
      connectionAttributes: { connection: 'source' },
      topic: { table: `many.${name}` },
      dataSyncConfig: name,
      status: 'Enabled',
    })),
  };
}
