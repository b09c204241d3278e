import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { AppProcess, createDatabase, startStandalone, testPostgres, waitFor } from '@millrace/testing';
import { footprintOf, NO_FOOTPRINT } from '../../support/replication';
import type { Rig } from '../../support/rig';
import type { Scene } from '../../support/scene';
import { useHelpDesk } from './help-desk';
import { DESTINATION, OUTSIDE_ENV, programsOf, run, SOURCE, type Installed } from './installed';
import { LineFiles } from './line-files';
import { leavesNothing } from './listening';

/** By a static import, by `import()`, or by a `require`, which the bundler may have numbered. */
const LOADED_PACKAGE =
  /(?:(?:\}|\bimport [\w$]+|\*as [\w$]+)\s*from\s*|(?<![\w."'])import\s*|(?<![\w.])(?:import|_*require\d*|createRequire\d*\(\s*import\.meta\.url\))\(\s*)["']((?:@[\w-]+\/)?\w[\w:.-]*)/g;
/** Bundled packages name these for what the product never asks of them: other transports, databases and outputs. */
const NEVER_LOADED = /^(@grpc\/grpc-js|mqtt|amqp-connection-manager|expo-sqlite|react-native-sqlite-storage|ajv)$/;

export async function runRunnerExample(scene: Scene, folder: string) {
  const { source } = scene;
  const [program, removal] = programsOf('docs/runner.md');
  await Promise.all([writeFile(join(folder, 'tail.mjs'), program), writeFile(join(folder, 'remove.mjs'), removal)]);
  await source.query('create table orders (id int primary key, total numeric, card text)');
  const launch = (file: string) => {
    const child = spawn(process.execPath, [file], { cwd: folder, env: { ...OUTSIDE_ENV, SHOP_URL: source.url } });
    const exited = once(child, 'close');
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
    scene.repair(() => child.kill('SIGKILL') && exited);
    const prints = (text: string) =>
      waitFor(text, () => output.includes(text), { timeoutMs: 120_000 }).catch(() => expect(output).toContain(text));
    return { child, exited, prints, output: () => output };
  };

  const first = launch('tail.mjs');
  await first.prints('listening');
  await source.query(`insert into orders values (1, 1, '4111'); update orders set total = 12345678901234567890.10`);
  await first.prints('change insert 1\nchange update 1\nnow 1 12345678901234567890.10\n');
  first.child.kill('SIGKILL');
  await first.exited;

  await source.query('delete from orders');
  const second = launch('tail.mjs');
  await second.prints('now 1 gone');
  await second.prints('listening');
  second.child.kill('SIGTERM');
  expect([await second.exited, second.output()]).toEqual([[0, null], expect.not.stringContaining('4111')]);

  const remover = launch('remove.mjs');
  expect([await remover.exited, remover.output()]).toEqual([[0, null], '']);
  expect(await footprintOf(source)).toEqual(NO_FOOTPRINT);
}

/** `millrace start` of an installed package, on a store that costs no server of its own. */
export async function startInstalled(scene: Scene, root: string, connectors: string[]) {
  const store = await createDatabase((await testPostgres()).url);
  scene.own(() => store.drop());
  const env = { MILLRACE_DATABASE_URL: store.url, MILLRACE_CONNECTORS: connectors.join() };
  const product = await startStandalone(env, { builtApps: join(root, 'dist/apps') });
  scene.own(() => product.stop());
  return product;
}

export function packageCases(rig: Rig, install: () => Promise<Installed>) {
  test.concurrent('apps: the tarball has the product alone, and depends on just what that loads', async () => {
    const { root } = await install();
    const files = readdirSync(root, { recursive: true }) as string[];
    const { dependencies, exports, bin } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
    const apps = ['cli', 'config-api', 'cdc-publisher', 'listener-manager', 'worker-manager', 'salesforce-connector'];
    const entries = Object.values<any>(exports).flatMap((to) => (typeof to === 'string' ? to : Object.values(to)));
    const promised = [bin.millrace, ...entries, ...apps.map((app) => `dist/apps/${app}/main.js`)];
    expect(promised.filter((path) => !existsSync(join(root, path)))).toEqual([]);
    expect(files.filter((file) => /\.test\.|\.map$|metafile|bench|chaos|e2e|demo/.test(file))).toEqual([]);

    const imported = files
      .filter((file) => /^dist\/.*\.[jt]s$/.test(file))
      .flatMap((file) => [...readFileSync(join(root, file), 'utf8').replaceAll('\\\n', '').matchAll(LOADED_PACKAGE)])
      .map(([, name]) => name)
      .filter(
        (name) => !isBuiltin(name) && !name.startsWith('node:') && name !== 'millrace' && !NEVER_LOADED.test(name),
      );
    expect([...new Set(imported)].sort()).toEqual(Object.keys(dependencies).sort());
    for (const folder of ['package', ...apps.map((app) => `apps/${app}`)])
      expect(readFileSync(join(root, 'dist', folder, 'licenses.txt'), 'utf8')).toMatch(
        /^@nestjs\/core [\d.]+\s+.*MIT/m,
      );
  });

  rig.test("apps: the manual's runner tails a table, resumes after a kill, and is removed", async (scene) =>
    runRunnerExample(scene, (await install()).folder),
  );

  rig.test('apps: generated projects build, pass the conformance kit, and sync in standalone', async (scene) => {
    const installed = await install();
    const { folder, root } = installed;
    for (const output of await installed.generated()) expect(output).toMatch(/pass [1-9]\d*\n. fail 0\n/);
    const { millrace } = JSON.parse(readFileSync(join(folder, SOURCE, 'package.json'), 'utf8')).dependencies;
    expect(existsSync(join(folder, SOURCE, /^file:(.*\.tgz)$/.exec(millrace)[1]))).toBe(true);

    const paths = [SOURCE, DESTINATION, 'helpdesk/helpdesk.mjs'].map((path) => join(folder, path));
    const { api, process: standalone } = await startInstalled(scene, root, paths);
    const files = await LineFiles.open(scene, api);
    await files.append('in', '{"id": 1, "v": "kept"}', '{"id": 2, "v": "filtered"}');
    const { topic, ...from } = files.from('in');
    const listener = await files.listen('out', { ...from, topic: { ...topic, filter: '[id] != 2' } });
    await files.holds('out', [{ id: '1', v: 'kept' }]);
    const { tickets, people } = await useHelpDesk(scene, api);
    await leavesNothing(scene, tickets, people);

    await standalone.restart({ MILLRACE_CONNECTORS: '' });
    await listener.shows({ code: 'CONNECTOR_APP_DOWN', message: expect.stringContaining('--connector') });
  });

  rig.test('apps: the command refuses a bad name, a folder that exists and an app that is not there', async (scene) => {
    const { folder, cli } = await install();
    await mkdir(join(folder, 'taken'));
    const refuses = (args: string[], stderr: RegExp) =>
      expect(run(folder, cli, 'new', 'connector', ...args)).rejects.toMatchObject({
        code: 1,
        stderr: expect.stringMatching(stderr),
      });
    await refuses(['../Up', '--source'], /^"..\/Up" cannot be a connector's name\. Use 2 to 40 .*\n$/);
    await refuses(['taken', '--source'], /^taken already exists/);
    expect(readdirSync(join(folder, 'taken'))).toEqual([]);

    const standalone = await AppProcess.launch('cli', { MILLRACE_CONNECTORS: join(folder, 'taken') });
    scene.own(() => standalone.stop());
    expect((await standalone.exited).code).toBe(1);
    expect(standalone.output).toMatch(/taken: there is no module .*taken\.\nGive salesforce, /);
  });
}
