import { PASSWORD_SCHEMA, type ConnectionAttributes } from '@millrace/contracts';
import { TLS_SCHEMA } from '@millrace/tls';

const CENTURY_HOURS = 876_000;

/** What a connection says about reading its log. */
export interface LogAttributes {
  readonly publication?: { readonly name?: string; readonly manage?: boolean };
  readonly slot?: { readonly name?: string; readonly adopt?: boolean };
  readonly changeRetentionHours?: number;
  /** 0 is no limit. */
  readonly maxRetainedWalBytes?: number;
}

export const logAttributesOf = (connection: ConnectionAttributes): LogAttributes => connection;

const needsNameWhen = (key: string, value: boolean): object => ({
  if: { properties: { [key]: { const: value } }, required: [key] },
  then: { required: ['name'] },
});

export const CONNECTION_SCHEMA = {
  type: 'object',
  properties: {
    url: {
      type: 'string',
      description: 'postgres://user:password@host:5432/database, optionally with ?sslmode=',
      maxLength: 4096,
      examples: ['postgres://app:secret@localhost:5432/shop'],
      'x-secret': 'url',
    },
    password: PASSWORD_SCHEMA,
    tls: TLS_SCHEMA,
    publication: {
      type: 'object',
      description: 'For a source: in place of the publication that Millrace would make.',
      properties: {
        name: {
          type: 'string',
          description: "The publication's name as pg_publication shows it, without quotes: up to 63 characters.",
          pattern: '^[^\\u0000]{1,63}$',
        },
        manage: {
          title: 'Managed by Millrace',
          default: true,
          type: 'boolean',
          description: 'False where a DBA owns the publication: Millrace then never changes it. That needs its name.',
        },
      },
      additionalProperties: false,
      ...needsNameWhen('manage', false),
    },
    slot: {
      title: 'Replication slot',
      type: 'object',
      description: 'For a source: in place of the replication slot that Millrace would make.',
      properties: {
        name: {
          type: 'string',
          description: "The replication slot's name: up to 63 of a-z, 0-9 and _.",
          pattern: '^[a-z0-9_]{1,63}$',
        },
        adopt: {
          title: 'Adopt an existing slot',
          default: false,
          type: 'boolean',
          description: 'True to go on from where an existing pgoutput slot stands. That needs its name.',
        },
      },
      additionalProperties: false,
      ...needsNameWhen('adopt', true),
    },
    changeRetentionHours: {
      title: 'Keep changes for (hours)',
      type: 'integer',
      description: 'How many hours its change topic keeps changes. Default: MILLRACE_KAFKA_RETENTION_HOURS.',
      minimum: 1,
      maximum: CENTURY_HOURS,
    },
    maxRetainedWalBytes: {
      title: 'Most WAL to hold (bytes)',
      type: 'integer',
      description:
        'How many bytes of WAL its slot may hold before it is given up. 0 is no limit. Default: 10 GB for a plain mirror on the direct route, otherwise none.',
      minimum: 0,
      maximum: Number.MAX_SAFE_INTEGER,
    },
  },
  required: ['url'],
  additionalProperties: false,
};
