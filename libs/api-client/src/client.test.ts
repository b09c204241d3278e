import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startHttpServer, type HttpServer } from '@millrace/testing';
import { followTail, MillraceClient } from './index';

let server: HttpServer, client: MillraceClient;

beforeAll(async () => {
  server = await startHttpServer();
  client = new MillraceClient({ url: `${server.url}/`, token: 'tökén\n' });
});
afterAll(() => server.close());

test('names are escaped, the token goes as UTF-8, and a list is read to its end', async () => {
  server.script = ({ url }) => ({
    json: url.searchParams.has('cursor') ? { items: [2], next: null } : { items: [1], next: 'a+b' },
  });
  expect(await client.syncs.all()).toEqual([1, 2]);
  expect(server.requests.at(-1).url.searchParams.get('cursor')).toBe('a+b');
  await client.backfill('a/b?c', '{"keys": [9007199254740993]}');
  const { target, body, headers } = server.requests.at(-1);
  expect([target, body]).toEqual(['/v1/listeners/a%2Fb%3Fc/backfill', '{"keys": [9007199254740993]}']);
  expect(Buffer.from(headers.authorization, 'latin1').toString()).toBe('Bearer tökén');
});

test("a problem document is told from a proxy's page, a broken connection and silence", async () => {
  const fault = {
    detail: 'rout is not a known field.',
    code: 'INVALID_CONFIG',
    path: 'rout',
    fix: 'Did you mean "route"?',
  };
  const headers = { 'content-type': 'application/problem+json' };
  server.script = () => ({ status: 422, headers, json: { ...fault, errors: [fault] } });
  await expect(client.me()).rejects.toMatchObject({
    kind: 'problem',
    status: 422,
    path: 'rout',
    fix: fault.fix,
    errors: [fault],
  });
  server.script = () => ({ status: 502, body: '<h1>Bad Gateway</h1>' });
  await expect(client.me()).rejects.toMatchObject({ kind: 'unreachable', status: 502 });
  server.script = () => ({ headers: { 'content-type': 'application/json' }, body: '{"cut' });
  await expect(client.me()).rejects.toMatchObject({ kind: 'unreachable', status: 200 });
  server.script = () => 'cut';
  await expect(client.me()).rejects.toMatchObject({ kind: 'unreachable', status: null, code: 'API_UNREACHABLE' });
  server.script = () => 'hang';
  await expect(client.me({ timeoutMs: 20 })).rejects.toMatchObject({ kind: 'unreachable', code: 'API_TIMEOUT' });
});

test("the caller's abort ends a call with its own reason, and a tail quietly", async () => {
  const [stop, reason] = [new AbortController(), new Error('Stopped.')];
  server.script = ({ url }) =>
    url.searchParams.has('cursor') ? (stop.abort(reason), 'hang') : { json: { next: 'later' } };
  const pages = [];
  for await (const page of followTail(client, 'orders', {}, stop.signal)) pages.push(page);
  expect(pages).toEqual([{ next: 'later' }]);
  await expect(client.me({ signal: stop.signal })).rejects.toBe(reason);
});
