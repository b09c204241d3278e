import { isObject, type JsonObject, MillraceError } from '@millrace/contracts';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { Request } from 'express';
import { parse as parseExactly } from 'lossless-json';
import { refuseHazards } from '../input/hazards';

export const MAX_BODY_BYTES = 1024 * 1024;
export const MAX_CONFIG_BYTES = 16 * MAX_BODY_BYTES;

export const takesWholeConfig = ({ url = '' }: { url?: string }): boolean => /^\/v1\/config\//i.test(url);

function readUnchecked(context: ExecutionContext): { text: string; body: JsonObject } {
  const bytes = context.switchToHttp().getRequest<Request>().body as Buffer | undefined;
  const text = bytes?.length ? decode(bytes) : '{}';
  const body = parse(text);
  if (!isObject(body)) throw malformed('is not a JSON object');
  return { text, body };
}

function readBody(context: ExecutionContext): { text: string; body: JsonObject } {
  const read = readUnchecked(context);
  refuseHazards(read.body);
  return read;
}

/** For a whole config, in which any name will do, and each entry answers for its own hazards. */
export const ConfigJsonBody = createParamDecorator(
  (_: unknown, context: ExecutionContext) => readUnchecked(context).body,
);

/** The request's body as a JSON object. No body reads as an empty one. */
export const JsonBody = createParamDecorator((_: unknown, context: ExecutionContext) => readBody(context).body);

/** The same, with every digit of its numbers. */
export const ExactJsonBody = createParamDecorator((_: unknown, context: ExecutionContext) =>
  parseExactly(readBody(context).text, null, { onDuplicateKey: ({ newValue }) => newValue }),
);

/** The decoder drops a byte-order mark. Windows PowerShell writes UTF-16 behind one. */
function decode(bytes: Buffer): string {
  try {
    return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8', { fatal: true }).decode(
      bytes,
    );
  } catch {
    throw malformed('is not valid UTF-8');
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the text, and so perhaps a secret.
    const [, position] = / in JSON at position (\d+)/.exec((error as Error).message) ?? [];
    throw malformed(`is not valid JSON${position ? `, from character ${Number(position) + 1}` : ''}`);
  }
}

function malformed(complaint: string): MillraceError {
  return new MillraceError('MALFORMED_REQUEST', `The body ${complaint}.`, {
    fix: 'Send one JSON object, with keys and strings in double quotes, and no trailing comma or comment.',
  });
}
