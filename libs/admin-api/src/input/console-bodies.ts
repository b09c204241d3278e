import type { TableColumn } from '@millrace/api-client';
import { type Json, type JsonObject, MAX_COLUMNS } from '@millrace/contracts';
import { BooleanField, IntegerField, ObjectField, SchemaField, TextField } from './envelope';

const text = { type: 'string', maxLength: 300 };

const COLUMNS = {
  type: 'array',
  description: "The table's columns, each as {name, type}. Left out, only the syntax is checked.",
  maxItems: MAX_COLUMNS,
  items: { type: 'object', properties: { name: text, type: text }, required: ['name', 'type'] },
};

export class SignInBody {
  @TextField('From a sign-in link.', { required: true })
  code!: string;
}

export class CheckQuery {
  @TextField('The type of a source, or destination. Default: what its listeners need.')
  for?: string;
}

export class TableQuery {
  @TextField('Part of schema.name, in any letter case.')
  search?: string;

  @IntegerField('Default: 100.', 1, 1000)
  limit?: number;

  @TextField('The "next" of the page before.')
  cursor?: string;
}

export class TailQuery {
  @TextField('The "next" of the answer before. Without one, the tail begins with the last few changes.')
  cursor?: string;

  @BooleanField('Also the changes that the listener drops. Default: false.')
  all?: boolean;
}

export class FilterCheckBody {
  @TextField('The filter to check.', { required: true })
  filter!: string;

  @SchemaField(COLUMNS)
  columns?: TableColumn[];
}

export class FilterTrialBody {
  @TextField('The filter to try.', { required: true })
  filter!: string;

  @TextField("As schema.name. Default: all of the listener's.")
  table?: string;
}

export class PreviewBody {
  @TextField('Of the listener, if it is one that exists.')
  name?: string;

  @ObjectField('ListenerBody', { required: true })
  listener!: JsonObject;

  @ObjectField('SyncBody')
  sync?: JsonObject;

  @SchemaField({ type: 'object', maxProperties: 10, description: 'Unsaved connections, by name. These need an admin.' })
  connections?: Json;

  @TextField('The table to show rows of, as schema.name. Default: the first few.')
  table?: string;
}

export const CONSOLE_BODIES = [SignInBody, FilterCheckBody, FilterTrialBody, PreviewBody];
