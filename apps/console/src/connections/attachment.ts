import type { JsonObject } from '@millrace/api-client';
import { type Schema, textOf } from '../forms/schema';
import { hidePassword } from '../forms/hide-password';

/** A connection that a listener or a sync names: a saved one, or one that is still a draft. */
export interface Attachment {
  readonly name: string;
  readonly draft?: JsonObject;
}

export function draftsOf(attachments: readonly Attachment[]): Record<string, JsonObject> | undefined {
  const drafts = attachments.flatMap(({ name, draft }) => (draft ? [[name, draft] as const] : []));
  return drafts.length > 0 ? Object.fromEntries(drafts) : undefined;
}

/** Where a connection leads, without any password. */
export function addressOf(attributes: JsonObject, { properties = {}, required = [] }: Schema = {}): string {
  const keys = Object.keys(properties);
  const key =
    keys.find((name) => properties[name]['x-secret'] === 'url') ??
    required.find((name) => !properties[name]?.['x-secret']);
  const address = key === undefined ? undefined : attributes[key];
  if (typeof address === 'string') return hidePassword(address);
  const file = textOf((address as JsonObject | null | undefined)?.secretRef);
  return file && `In the secret file ${file}`;
}

/** Its database, or else its host or its type. The path of a web address may be a secret, and is never used. */
export function nameFor(attributes: JsonObject, schema: Schema): string {
  const address = addressOf(attributes, schema);
  const database = /^(?!http)[^:/]+:\/\/[^/]*\/([\w-]{1,63})(\?[^@]*)?$/i.exec(address)?.[1];
  const host = /^https?:\/\/(?:[^/]*@)?([a-z][\w-]{0,62})\.[^@]*$/i.exec(address)?.[1];
  return database ?? host ?? textOf(attributes.type);
}
