import { invalidField, type Json, type ParameterScope } from '@millrace/contracts';
import { Parameters, compileRequest, type Render, type RenderedRequest } from '@millrace/templates';
import { methodOf, type AuthConfig, type CallConfig, type RestLookupConfig } from './config';

const WHOLE_URL = /^https?:\/\//i;
const WRITTEN_SECRET = /[?&"]([\w-]{0,40}(?:api_?key|token|secret|password))(?:=|"\s*:\s*")[^&@"]+(?=[&"]|$)/i;

export interface Templates {
  readonly request: Render<RenderedRequest>;
  readonly auth: Render<RenderedRequest> | undefined;
  /** Whether each row may log in as someone else. */
  readonly authReadsRow: boolean;
  readonly reads: readonly number[];
}

/** For the fields that the API shows to anyone who may read configs. */
function requireNoSecret(template: Json | undefined, path: string): void {
  const [, name] = WRITTEN_SECRET.exec(`&${typeof template === 'string' ? template : JSON.stringify(template)}`) ?? [];
  if (name)
    throw invalidField(
      path,
      `seems to have a secret as its ${name}`,
      'Give it in lookup.secrets, and here as a parameter.',
    );
}

function compileCall(
  call: CallConfig & Pick<AuthConfig, 'url'>,
  field: string,
  parameters: Parameters,
): Templates['request'] {
  const { path, url, body } = call;
  if (WHOLE_URL.test(path ?? ''))
    throw invalidField(
      `${field}.path`,
      'is a whole URL',
      "Give what follows the connection's URL, such as /companies/@Id.",
    );
  if (url !== undefined && (path !== undefined || !WHOLE_URL.test(url)))
    throw invalidField(`${field}.url`, 'must be a whole URL, in place of path', 'Give one of the two.');
  if (body !== undefined && methodOf(call) === 'GET')
    throw invalidField(
      `${field}.body`,
      'cannot be sent with GET',
      'Set method to POST, or put the values in the path.',
    );
  requireNoSecret(url ?? path, `${field}.${url ? 'url' : 'path'}`);
  return compileRequest({ ...call, path: url ?? path }, field, parameters);
}

/** Throws for a malformed template, or a parameter that the scope lacks. */
export function compileTemplates(config: RestLookupConfig, scope: ParameterScope | undefined): Templates {
  const secrets = Object.keys(config.secrets ?? {});
  requireNoSecret(config.body, 'lookup.body');
  const forAuth = new Parameters(scope, secrets);
  const auth = config.auth && compileCall(config.auth, 'lookup.auth', forAuth);
  const forRequest = new Parameters(scope, [...secrets, ...(config.auth?.variables.map(({ name }) => name) ?? [])]);
  const request = compileCall(config, 'lookup', forRequest);
  const reads = [...new Set([...forAuth.reads, ...forRequest.reads])].sort((a, b) => a - b);
  return { request, auth, authReadsRow: forAuth.reads.length > 0, reads };
}
