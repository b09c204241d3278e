import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isObject, type Json, type JsonObject, MillraceError, SECRET_NAME } from '@millrace/contracts';

const MAX_SECRET_BYTES = 64 * 1024;

export function isSecretRef(value: unknown): value is { secretRef: string } {
  return typeof (value as { secretRef?: unknown } | null | undefined)?.secretRef === 'string';
}

/** Puts its file's text in the place of each `{"secretRef": NAME}`. */
export async function readSecretRefs(attributes: JsonObject, folder: string | undefined): Promise<JsonObject> {
  const resolve = async (value: Json | undefined): Promise<Json | undefined> => {
    if (isSecretRef(value)) return readSecret(value.secretRef, folder);
    return isObject(value) ? readSecretRefs(value, folder) : value;
  };
  const entries = Object.entries(attributes).map(async ([key, value]) => [key, await resolve(value)] as const);
  return Object.fromEntries(await Promise.all(entries));
}

async function readSecret(name: string, folder: string | undefined): Promise<string> {
  const refuse = (cause: string): never => {
    throw new MillraceError('SECRET_UNREADABLE', `The secret ${JSON.stringify(name)} cannot be read: ${cause}.`);
  };
  const refuseFile = ({ code }: NodeJS.ErrnoException): never =>
    refuse(code === 'ENOENT' ? 'there is no such file' : `opening its file gave ${code}`);

  if (!SECRET_NAME.test(name)) return refuse('that is not a bare file name');
  if (!folder) return refuse('MILLRACE_SECRETS_DIR is not set');
  const path = join(folder, name);
  const file = await stat(path).catch(refuseFile);
  if (!file.isFile()) return refuse('it is not a regular file');
  if (file.size > MAX_SECRET_BYTES) return refuse(`its file is larger than ${MAX_SECRET_BYTES} bytes`);
  const text = await readFile(path, 'utf8').catch(refuseFile);
  return text.replace(/^\uFEFF/, '').replace(/[\r\n]+$/, '');
}
