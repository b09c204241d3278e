import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { freePort } from '@millrace/local-servers';
import {
  ApiClient,
  blockOf,
  createDatabase,
  FULL_SIZE,
  REPOSITORY,
  testKafka,
  testPostgres,
  testRedis,
} from '@millrace/testing';
import { withOwnAddresses } from './manual/addresses';
import { Shell } from './manual/shell';
import { PLAIN_TABLE, Scene } from './support/scene';

const TIMEOUT_MS = 20 * 60_000;
const opened: (() => Promise<unknown>)[] = [];
afterAll(async () => {
  for (const close of opened) await close();
});

/** Its global packages go to its own folder, and its commands are found there. */
async function newShell() {
  const shell = new Shell({ npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' });
  opened.unshift(() => shell.close());
  await shell.run('export npm_config_prefix=$PWD/global PATH=$PWD/global/bin:$PWD/node_modules/.bin:$PATH');
  return shell;
}

async function newStore() {
  const store = await createDatabase((await testPostgres()).url);
  opened.push(() => store.drop());
  return store;
}

async function start(shell: Shell, command: string) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const child = shell.start(`MILLRACE_PORT=${port} ${command}`);
  await child.ready(async () => expect((await fetch(`${url}/readyz`)).status).toBe(200));
  return { url, child };
}

async function syncsAndServesConsole(api: ApiClient) {
  await (
    await Scene.open(api, (await testPostgres()).url)
  ).play(async (scene) => {
    await scene.source.query(`${PLAIN_TABLE}; insert into t values (1, 'copied')`);
    await (await scene.mirror()).follows(`insert into t values (2, 'streamed')`);
  });
  const page = await (await fetch(api.url, { headers: { accept: 'text/html' } })).text();
  const assets = page.match(/\/assets\/[^"]+/g);
  expect(assets).toContainEqual(expect.stringMatching(/\.js$/));
  for (const asset of assets) expect((await fetch(api.url + asset)).status).toBe(200);
}

async function runsStandalone(shell: Shell) {
  const { url, child } = await start(shell, `MILLRACE_DATABASE_URL=${(await newStore()).url} millrace start`);
  await syncsAndServesConsole(new ApiClient(url, shell.read('.millrace/admin-token').trim()));
  expect(await child.stop('SIGINT')).toEqual({ code: 0, signal: null });
}

let installed: Shell;

beforeAll(async () => {
  const [pack, install] = blockOf('README.md', 'install').trim().split('\n');
  installed = await newShell();
  // The tests run on a build already, which a second one would take from under them.
  await installed.run(
    `(export npm_config_ignore_scripts=true npm_config_pack_destination=$PWD; cd ${REPOSITORY}; ${pack}\n)`,
  );
  await installed.run(install);
}, TIMEOUT_MS);

test(
  'the tarball, installed in an empty folder, syncs a table and serves the console',
  () => runsStandalone(installed),
  TIMEOUT_MS,
);

test('it brings no tool of the build, and names the apps that it can run', async () => {
  const packages = readdirSync(join(installed.folder, 'global/lib/node_modules/millrace/node_modules'));
  expect(packages).toContain('kafkajs');
  expect(packages.filter((name) => /^(typescript|jest|nx|react|vite|esbuild)$/.test(name))).toEqual([]);
  expect(await installed.run('millrace run workers || true')).toMatch(
    /no app "workers".*config-api.*salesforce-connector/s,
  );
  const faults = await installed.run('MILLRACE_PORT=0 MILLRACE_DATABSE_URL=x millrace run salesforce-connector', 1);
  expect(faults).toMatch(
    /DATABASE_URL is not set.*SECRET_KEY is not set.*BROKERS is not set.*Did you mean MILLRACE_DATABASE_URL/s,
  );
});

if (FULL_SIZE) {
  test(
    'it runs a cluster as the manual says',
    async () => {
      const settings = withOwnAddresses(blockOf('docs/operating.md', 'cluster-settings'), [
        [/postgres:\S+/, (await newStore()).url],
        [/kafka-1:9092/, (await testKafka()).brokers[0]],
        [/redis:\S+/, (await testRedis()).url],
      ]);
      await installed.run(`${settings}\nexport MILLRACE_NAMESPACE=packaged`);
      const commands = blockOf('docs/operating.md', 'cluster-apps').trim().split('\n');
      const apps = await Promise.all(commands.map((command) => start(installed, command)));
      await syncsAndServesConsole(new ApiClient(apps[0].url, await installed.variable('MILLRACE_ADMIN_TOKEN')));
      for (const { child } of apps) expect(await child.stop('SIGTERM')).toEqual({ code: 0, signal: null });
    },
    TIMEOUT_MS,
  );

  test.each(['globally', 'in a project'])(
    'the last commit installs from a git URL, %s',
    async (where) => {
      const shell = await newShell();
      const command = blockOf('docs/start.md', 'install-from-git').replace('/path/to/millrace', REPOSITORY);
      await shell.run(where === 'globally' ? command : `npm init -y; ${command.replace(' --global', '')}`);
      await runsStandalone(shell);
    },
    TIMEOUT_MS,
  );
}
