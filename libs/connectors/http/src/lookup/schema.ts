import { RETRY_SCHEMA } from '@millrace/http-client';
import { COLUMNS_SCHEMA } from '@millrace/json-columns';
import { secretsByName } from '../connection/schema';

export const DEFAULT_MAX_PAGES = 100;

const PARAMETER_NAME = { type: 'string', pattern: '^\\w{1,63}$', description: 'Use letters, digits and _.' };

const text = (description: string, maxLength = 1000): object => ({ type: 'string', description, maxLength });
const count = (description: string, minimum: number, maximum: number): object => ({
  type: 'integer',
  description,
  minimum,
  maximum,
});
const closed = (properties: object, required?: string[]): object => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

const CALL = {
  method: { enum: ['GET', 'POST'], description: 'Default: GET, or POST if there is a body.' },
  path: text("What follows the connection's URL, with any query, such as /companies?name=@Name.", 8192),
  headers: secretsByName('Their values are secrets, and may have parameters.'),
  body: {
    type: ['string', 'object', 'array'],
    contentMediaType: 'text/plain',
    description: 'JSON or a form, or what a Content-Type header says. It may have parameters.',
    maxLength: 65_536,
  },
};

const VARIABLE = closed(
  { name: PARAMETER_NAME, path: { ...text('A JSONPath, such as $.access_token.'), 'x-aliases': ['pathInResponse'] } },
  ['name', 'path'],
);

const AUTH = closed(
  {
    ...CALL,
    url: { ...text('In place of path: a whole URL, for a login on another server.', 8192), 'x-address': true },
    body: { ...CALL.body, 'x-secret': 'value' },
    variables: {
      type: 'array',
      description: 'What to take from its reply. Each is then a parameter, such as @access_token.',
      items: VARIABLE,
      minItems: 1,
      maxItems: 32,
    },
  },
  ['variables'],
);

const PAGINATION = closed(
  {
    type: { enum: ['offset', 'cursor'], description: 'What says which page is next.' },
    limitField: text("The query's name for the size of a page.", 200),
    limit: count('The size of a page.', 0, 1_000_000),
    offsetField: text("The query's name for the offset.", 200),
    initialOffset: count('Default: 0, or 1 by page.', 0, 1_000_000_000),
    offsetBy: { enum: ['record', 'page'], description: 'What the offset counts. Default: record.' },
    pathInResponse: text('A JSONPath to the next cursor or URL. Default: the Link header.'),
    cursorPropertyName: text("The query's name for a cursor that is no URL.", 200),
    maxPages: count(`Default: ${DEFAULT_MAX_PAGES}.`, 1, 10_000),
  },
  ['type'],
);

const CONDITION = closed({
  responseCode: text('A regular expression for the status.'),
  body: text('A regular expression for the body.'),
  header: text('A regular expression for a header, which is written as Name=Value.'),
});

export const LOOKUP_SCHEMA = closed(
  {
    ...CALL,
    path: { ...CALL.path, 'x-common': true },
    secrets: { ...secretsByName('Each is a parameter, such as @apiKey.'), propertyNames: PARAMETER_NAME },
    auth: { ...AUTH, title: 'Log in first', description: 'A request that logs in, before the others.' },
    rootPath: text('A JSONPath to the records. An array stands for its elements. Default: the whole reply.'),
    pathToIterate: text("A JSONPath to an array in each record. Its elements are the columns' $.item."),
    columns: { ...COLUMNS_SCHEMA, description: 'What to take from each record.' },
    pagination: { ...PAGINATION, description: 'How to ask for further pages of an answer.' },
    retry: {
      ...RETRY_SCHEMA,
      properties: {
        ...RETRY_SCHEMA.properties,
        conditions: {
          type: 'array',
          description: 'Other failed replies to try again: those that fit all of any one condition.',
          items: { ...CONDITION, minProperties: 1 },
          maxItems: 32,
        },
      },
    },
    noRecordStatuses: {
      type: 'array',
      description: 'Statuses that mean that there is no record, such as 404.',
      items: { type: 'integer', minimum: 400, maximum: 499, not: { enum: [401, 408, 429] } },
      maxItems: 100,
    },
  },
  ['columns'],
);
