import { invalidField, type JsonObject } from '@millrace/contracts';
import { RETRY_SCHEMA, type RetryPolicy } from '@millrace/http-client';
import type { RequestTemplate } from '@millrace/templates';
import { TIMEOUT_SCHEMA } from '../connection/schema';
import { requireNoSecretQuery } from '../connection/settings';

export const TEMPLATED_OPS = ['insert', 'update', 'delete', 'truncate'] as const;
export type TemplatedOp = (typeof TEMPLATED_OPS)[number];

export const DEFAULT_BATCH_SIZE = 100;
export const DEFAULT_METHODS = { insert: 'POST', update: 'PUT', delete: 'DELETE', truncate: 'DELETE' };

export interface OperationTemplate extends RequestTemplate {
  readonly method?: string;
  readonly acceptStatuses?: readonly number[];
}

export interface HttpDestinationConfig extends Partial<Record<TemplatedOp, OperationTemplate>> {
  readonly path?: string;
  readonly batchSize?: number;
  readonly timeoutMs?: number;
  readonly retry?: RetryPolicy;
  readonly signingSecret?: string;
}

const PATH_SCHEMA = { type: 'string', description: "Put after the connection's URL.", maxLength: 8192 };

const templateSchema = (op: TemplatedOp): object => ({
  type: 'object',
  title: `Request for each ${op}`,
  description: `The request for each ${op}, in place of a webhook. Its path, headers and body take @Parameters.`,
  properties: {
    method: { enum: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'], description: `Default: ${DEFAULT_METHODS[op]}.` },
    path: PATH_SCHEMA,
    headers: {
      type: 'object',
      description: 'By name. A login belongs in the connection.',
      additionalProperties: { type: 'string', maxLength: 8192 },
      maxProperties: 100,
    },
    body: {
      type: ['string', 'object', 'array'],
      contentMediaType: 'text/plain',
      description: 'JSON, unless a Content-Type header says otherwise.',
    },
    acceptStatuses: {
      type: 'array',
      description: 'Statuses that count as success besides 2xx, such as 404 for a delete.',
      items: { type: 'integer', minimum: 300, maximum: 499, not: { enum: [401, 408, 429] } },
      maxItems: 200,
    },
  },
  additionalProperties: false,
});

export const DESTINATION_SCHEMA = {
  type: 'object',
  properties: {
    path: { ...PATH_SCHEMA, 'x-common': true },
    batchSize: {
      type: 'integer',
      description: `The most events in one webhook. Default: ${DEFAULT_BATCH_SIZE}.`,
      minimum: 1,
      maximum: 10_000,
    },
    timeoutMs: { ...TIMEOUT_SCHEMA, description: "How long one call may take. Default: the connection's." },
    retry: RETRY_SCHEMA,
    signingSecret: {
      type: 'string',
      description: 'whsec_ and the key in base64. To rotate it, give two with a space between them.',
      maxLength: 1024,
      'x-secret': 'value',
    },
    ...Object.fromEntries(TEMPLATED_OPS.map((op) => [op, templateSchema(op)])),
  },
  additionalProperties: false,
};

export const usesTemplates = (config: HttpDestinationConfig): boolean => TEMPLATED_OPS.some((op) => config[op]);

/** Only an admin chooses where rows are sent, by a connection. */
function requirePath(path: string | undefined, field: string): void {
  if (path === undefined) return;
  if (/^\s*([a-z][a-z\d+.-]*:)?\/\/|#/i.test(path)) {
    throw invalidField(
      `destination.${field}`,
      'must be a path, with no host and no #',
      "The host is the connection's. Write a # as %23.",
    );
  }
  requireNoSecretQuery(path, `destination.${field}`);
}

/** Throws for what the schema cannot see. */
export function configOf(destination: JsonObject): HttpDestinationConfig {
  const config: HttpDestinationConfig = destination;
  requirePath(config.path, 'path');
  for (const op of TEMPLATED_OPS) {
    requirePath(config[op]?.path, `${op}.path`);
    const login = Object.keys(config[op]?.headers ?? {}).find((name) => /^(authorization|x-api-key)$/i.test(name));
    if (login)
      throw invalidField(
        `destination.${op}.headers.${login}`,
        'is a secret, which a sync would show',
        'Give it in the connection.',
      );
  }
  if (usesTemplates(config) && (config.batchSize ?? 1) > 1) {
    throw invalidField(
      'destination.batchSize',
      'is for webhooks: a template makes one request for each event',
      'Leave it out.',
    );
  }
  if (!usesTemplates(config) && /(?<![\w@])@\p{L}/u.test(config.path ?? '')) {
    throw invalidField(
      'destination.path',
      'has a parameter, which a webhook of many events cannot fill',
      'Use templates, or write @ as %40.',
    );
  }
  return config;
}
