import type { Json, JsonObject } from '@millrace/contracts';
import { BooleanField, SchemaField } from './envelope';
import { Faults } from './faults';

const MAX_ITEMS = 10_000;

const listOf = (description: string, items: object): object => ({
  type: 'array',
  description: `${description} At most ${MAX_ITEMS}.`,
  items,
  minItems: 1,
  maxItems: MAX_ITEMS,
});

const FIELDS = {
  tables: listOf('A list of names as in SQL, or schema.*. Left out: all.', { type: 'string', maxLength: 300 }),
  keys: listOf(
    "A list of rows of one table, each by the source's key: a value, a list of values, or {column: value}.",
    {},
  ),
  ids: listOf('A list of the ids of dead letters. Left out: all.', { type: ['string', 'integer'] }),
  to: {
    type: ['string', 'integer'],
    maxLength: 100,
    description: 'A time, in UTC unless it names a zone; "10 minutes ago"; or seconds or milliseconds since 1970.',
  },
};

export class BackfillBody {
  @SchemaField(FIELDS.tables)
  tables?: string[];

  @SchemaField(FIELDS.keys)
  keys?: Json[];
}

export class VerifyBody {
  @BooleanField('Mends what differs, through the stream. Default: false.')
  repair?: boolean;

  @SchemaField(FIELDS.tables)
  tables?: string[];
}

export class LettersBody {
  @SchemaField(FIELDS.ids)
  ids?: (string | number)[];
}

export class ResetBody {
  @SchemaField(FIELDS.to)
  to?: string | number;
}

export const OPTIONAL_BODIES = [BackfillBody, VerifyBody, LettersBody, ResetBody];

export function refuseAnyField(given: JsonObject): void {
  const faults = new Faults();
  for (const key of Object.keys(given)) faults.addUnknownKey('', key, []);
  faults.throwIfAny();
}
