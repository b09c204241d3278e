import { HTTP_DEFAULTS } from '@millrace/http-client';
import { TLS_SCHEMA } from '@millrace/tls';

const secret = (description: string): object => ({
  type: 'string',
  description,
  maxLength: 16_384,
  'x-secret': 'value',
});

export const secretsByName = (description: string): object => ({
  type: 'object',
  description,
  additionalProperties: secret('It is kept until null is sent in its place.'),
  maxProperties: 100,
});

export const TIMEOUT_SCHEMA = {
  type: 'integer',
  description: `How long one call may take, in milliseconds. Default: ${HTTP_DEFAULTS.timeoutMs}.`,
  minimum: 1,
  maximum: 600_000,
};

export const CONNECTION_SCHEMA = {
  type: 'object',
  properties: {
    url: {
      type: 'string',
      description: 'https://host:port/path, which the paths of syncs are put after.',
      maxLength: 4096,
      examples: ['https://example.com/hooks/orders'],
      'x-secret': 'url',
    },
    username: { type: 'string', description: 'For basic auth.', maxLength: 1024, pattern: '^[^:]*$' },
    password: secret('For basic auth.'),
    bearerToken: { ...secret('Sent as "Authorization: Bearer <token>".'), 'x-common': true },
    headers: secretsByName('Sent with every request. Their values are secrets.'),
    query: { ...secretsByName("Added to every request's query. Their values are secrets."), title: 'Query parameters' },
    tls: TLS_SCHEMA,
    maxConcurrency: {
      type: 'integer',
      description: `How many calls may be under way at once. Default: ${HTTP_DEFAULTS.maxConcurrency}.`,
      minimum: 1,
      maximum: 1024,
    },
    requestsPerSecond: {
      type: 'number',
      description: 'How many calls may begin in a second. Default: no limit.',
      minimum: 0.001,
      maximum: 1_000_000,
    },
    timeoutMs: TIMEOUT_SCHEMA,
    maxReplyBytes: {
      type: 'integer',
      description: `The largest reply, once it is decompressed. Default: ${HTTP_DEFAULTS.maxReplyBytes}.`,
      minimum: 1,
      maximum: 256 * 1024 * 1024,
    },
  },
  required: ['url'],
  additionalProperties: false,
};
