import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { freePort } from '@millrace/local-servers';
import {
  AppProcess,
  createDatabase,
  packagesLoadedBy,
  startStandalone,
  testPostgres,
  waitFor,
} from '@millrace/testing';

const BUNDLE = 'dist/apps/cli';
const SECRETS = { MILLRACE_ADMIN_TOKEN: 't'.repeat(32), MILLRACE_SECRET_KEY: 'k'.repeat(32) };
const STACK_FRAME = /\bat .*:\d+:\d+/;

const running = [];
const track = async (starting) => running[running.push(await starting) - 1];
afterEach(() => Promise.all(running.splice(0).map((each) => each.stop())));

test('help needs no Nest, and standalone no client of Kafka or Redis', () => {
  const { status, stdout } = spawnSync(join(BUNDLE, 'main.js'), ['--help'], { encoding: 'utf8' });
  expect([status, stdout]).toEqual([0, expect.stringContaining('start')]);

  expect(packagesLoadedBy('cli', 'main.js')).toEqual(['commander']);

  const chunk = readdirSync(BUNDLE).find((name) => /^standalone-\w+\.js$/.test(name));
  const standalone = packagesLoadedBy('cli', chunk);
  expect(standalone).toContain('@nestjs/core');
  expect(standalone.filter((name) => /kafka|redis|microservices/.test(name))).toEqual([]);
});

test('keeps its secrets and its store in the data folder, and prints neither secret', async () => {
  const { api, dataDir, process: app } = await track(startStandalone());
  await api.put('/v1/connections/shop', { type: 'postgres', url: (await testPostgres()).url });

  app.kill('SIGINT');
  expect(await app.exited).toEqual({ code: 0, signal: null });
  await app.restart();

  expect(await api.get('/v1/connections/shop')).toMatchObject({ name: 'shop' });
  expect(app.output).toContain(join(dataDir, 'admin-token'));
  for (const path of ['admin-token', 'secret-key'].map((name) => join(dataDir, name))) {
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(app.output).not.toContain(readFileSync(path, 'utf8').trim());
  }
});

test('makes nothing that it is given, and a second one on its port is told the cause and the fix', async () => {
  const store = await createDatabase((await testPostgres()).url);
  const env = { ...SECRETS, MILLRACE_DATABASE_URL: store.url };
  const first = await track(startStandalone(env));
  expect(readdirSync(first.dataDir)).toEqual([]);

  const { port } = new URL(first.url);
  const second = await track(AppProcess.launch('cli', { ...env, MILLRACE_PORT: port }));
  expect((await second.exited).code).toBe(1);
  expect(second.output).toMatch(new RegExp(`Port ${port} on 127.0.0.1 is already in use.\n.*MILLRACE_PORT`));
  expect(second.output).not.toMatch(STACK_FRAME);
  await first.stop();
  await store.drop();
});

test('while its store is down it is healthy, says what it waits for, and stops cleanly', async () => {
  const url = `postgres://app:hunter2@127.0.0.1:${await freePort()}/millrace`;
  const app = await track(AppProcess.launch('cli', { ...SECRETS, MILLRACE_DATABASE_URL: url }));
  await waitFor('the wait to be logged', () => app.output.includes('Waiting for the store'));

  expect((await fetch(`${app.url}/healthz`)).status).toBe(200);
  expect(await (await fetch(`${app.url}/v1/listeners`)).json()).toMatchObject({ status: 503, code: 'NOT_READY' });
  expect(await (await fetch(`${app.url}/readyz`)).json()).toEqual({
    status: 'starting',
    waitingFor: { store: expect.stringContaining('ECONNREFUSED') },
  });
  expect(await app.stop()).toEqual({ code: 0, signal: null });
  expect(app.output).not.toContain('hunter2');
});
