import { MillraceError } from 'millrace';
import { apiVersionSchema } from '../org/attributes';
import { normalised } from './soql';

const OPERATIONS = ['Create', 'Update', 'Delete', 'Undelete'] as const;
type Operation = (typeof OPERATIONS)[number];

type Definition = { readonly query: string; readonly apiVersion: number; readonly notifyForFields: string } & {
  readonly [Name in Operation as `notifyForOperation${Name}`]: boolean;
};

export type PushTopicConfig = { readonly name: string } & Partial<Definition>;

/** As Salesforce has it. */
export type PushTopicRecord = { readonly [Field in keyof Definition as Capitalize<Field>]: Definition[Field] } & {
  readonly Id: string;
  readonly Name: string;
  readonly IsActive: boolean;
};

export type NewRecord = Omit<PushTopicRecord, 'Id' | 'IsActive'>;

const FLAGS = OPERATIONS.map((operation) => `notifyForOperation${operation}` as const);
const FIELDS = ['query', 'apiVersion', 'notifyForFields', ...FLAGS] as const;
const DEFAULTS = { notifyForFields: 'Referenced', ...Object.fromEntries(FLAGS.map((flag) => [flag, true])) };

const capitalised = <Name extends string>(name: Name): Capitalize<Name> =>
  (name[0].toUpperCase() + name.slice(1)) as Capitalize<Name>;

export const RECORD_FIELDS = ['Id', 'Name', 'IsActive', ...FIELDS.map(capitalised)];

export const PUSH_TOPIC_SCHEMA = {
  type: 'object',
  properties: {
    name: { type: 'string', description: 'Up to 25 letters, digits, _ and -.', pattern: '^[\\w-]{1,25}$' },
    query: {
      type: 'string',
      description: 'SOQL of up to 1,300 characters, which selects Id. Left out, the push topic must exist.',
      maxLength: 1300,
      contentMediaType: 'text/plain',
      'x-common': true,
    },
    apiVersion: { ...apiVersionSchema("That of the query. Default: the connection's."), minimum: 21 },
    notifyForFields: {
      enum: ['All', 'Referenced', 'Select', 'Where'],
      description: 'The fields whose change is an event. Default: Referenced.',
    },
    ...Object.fromEntries(FLAGS.map((flag) => [flag, { type: 'boolean', description: 'Default: true.' }])),
    id: {
      type: 'string',
      description: 'Not needed: a push topic is found by its name.',
      maxLength: 18,
      deprecated: true,
    },
  },
  required: ['name'],
  additionalProperties: false,
};

/** A config with a query is a whole definition. One without says only what it says. */
const wantedBy = (config: PushTopicConfig): PushTopicConfig => (config.query ? { ...DEFAULTS, ...config } : config);

export function newRecordOf(config: PushTopicConfig, apiVersion: number): NewRecord {
  const wanted = { apiVersion, ...wantedBy(config) };
  const fields = Object.fromEntries(FIELDS.map((field) => [capitalised(field), wanted[field]]));
  return { Name: config.name, ...fields } as NewRecord;
}

/** Others may listen to the same push topic, so it is never changed. */
export function requireSame(config: PushTopicConfig, record: PushTopicRecord): void {
  const wanted = wantedBy(config);
  const plain = (value: unknown): unknown => (typeof value === 'string' ? normalised(value) : value);
  const different = FIELDS.filter(
    (field) => wanted[field] !== undefined && plain(wanted[field]) !== plain(record[capitalised(field)]),
  );
  if (different.length > 0) {
    const theirs = JSON.stringify(Object.fromEntries(different.map((field) => [field, record[capitalised(field)]])));
    throw new MillraceError('INVALID_CONFIG', `The org's push topic ${record.Name} differs: it has ${theirs}.`, {
      path: `topic.${different[0]}`,
      fix: "Put that in the listener's topic, change the push topic in Salesforce, or choose another name.",
    });
  }
  if (!record.IsActive) {
    throw new MillraceError('INVALID_CONFIG', `The org's push topic ${record.Name} is not active.`, {
      path: 'topic.name',
      fix: 'Set its IsActive in Salesforce, or choose another name.',
    });
  }
}
