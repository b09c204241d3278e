import type { Json } from '@millrace/contracts';
import { compileBody, defaultContentType } from './body';
import { isHeaderName, isReservedHeader } from './header-names';
import { invalidTemplate, type Parameters, type Render } from './parameters';
import { joined, unfit } from './text';
import { isParameter, tokenise } from './tokens';
import { compileUrl } from './url';

export interface RequestTemplate {
  readonly path?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Text, or an object or array. Its Content-Type header says how values are escaped: as JSON, unless it is a form. */
  readonly body?: Json;
}

export interface RenderedRequest {
  /** As `compileUrl` gives it. */
  readonly path: string;
  /** Their names are in lower case. */
  readonly headers: Record<string, string>;
  readonly body?: string;
}

const CONTROL = /(?![\t\x80-\x9f])\p{Cc}/u;

function compileHeader(name: string, text: string, path: string, parameters: Parameters): Render<string> {
  if (!isHeaderName(name)) throw invalidTemplate(path, "is not a header's name", 'Use letters, digits and dashes.');
  if (isReservedHeader(name)) throw invalidTemplate(path, 'is a header that Millrace sets itself', 'Leave it out.');
  if (CONTROL.test(text)) throw invalidTemplate(path, 'has a line break or a control character', 'Take it out.');
  const tokens = tokenise(text, path, parameters);
  if (name === 'content-type' && tokens.some(isParameter))
    throw invalidTemplate(path, 'has a parameter, though it says how the body is escaped', 'Write the type out.');
  const render = joined(tokens, (value, parameter) => {
    if (CONTROL.test(value)) throw unfit(parameter, 'has a line break or a control character, which no header can');
    return value;
  });
  // A header is sent one byte to a character, and these are its bytes in UTF-8.
  return (change, variables) => Buffer.from(render(change, variables)).toString('latin1');
}

/** `path` is the config field that holds the template, such as `lookup.auth`. */
export function compileRequest(
  template: RequestTemplate,
  path: string,
  parameters: Parameters,
): Render<RenderedRequest> {
  const url = compileUrl(template.path ?? '', `${path}.path`, parameters);
  const headers = new Map<string, Render<string>>();
  let contentType: string | undefined;
  for (const [typed, text] of Object.entries(template.headers ?? {})) {
    const [name, field] = [typed.toLowerCase(), `${path}.headers.${typed}`];
    if (headers.has(name)) throw invalidTemplate(field, 'is given twice', 'Join its values with a comma.');
    headers.set(name, compileHeader(name, text, field, parameters));
    if (name === 'content-type') contentType = text;
  }
  let body: Render<string> | undefined;
  if (template.body !== undefined && template.body !== null) {
    const type = contentType ?? defaultContentType(template.body);
    if (!contentType) headers.set('content-type', () => type);
    body = compileBody(template.body, type, `${path}.body`, parameters);
  }
  const named = [...headers];
  return (change, variables) => ({
    path: url(change, variables),
    headers: Object.fromEntries(named.map(([name, render]) => [name, render(change, variables)])),
    body: body?.(change, variables),
  });
}
