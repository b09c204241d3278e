import { expect } from '@jest/globals';
import { AppProcess, blockOf, type App, type Cluster } from '@millrace/testing';
import { PLAIN_TABLE, type Scene } from '../support/scene';
import type { Install } from './install';

const STACK_FRAME = /\bat .*:\d+:\d+/;

async function refusalOf(app: App, env: object) {
  const process = await AppProcess.launch(app, { ...env });
  expect((await process.exited).code).toBe(1);
  await process.stop();
  expect(process.output).not.toMatch(STACK_FRAME);
  return process.output;
}

export async function rotatesKey(install: Install, scene: Scene) {
  const { shape, shell, product } = install;
  await scene.source.query(`${PLAIN_TABLE}; insert into t values (1, 'same')`);
  const listener = await scene.mirror('t', { listener: { topic: { tables: [{ name: 't', mask: { v: 'hash' } }] } } });

  if (shape === 'folder') await install.stop();
  await shell.run(blockOf('docs/operating.md', shape === 'folder' ? 'rotate-file' : 'rotate'));
  const keys = {
    MILLRACE_SECRET_KEY: await shell.variable('MILLRACE_SECRET_KEY'),
    MILLRACE_SECRET_KEY_PREVIOUS: await shell.variable('MILLRACE_SECRET_KEY_PREVIOUS'),
  };
  for (const [index, app] of product.processes.entries()) {
    await scene.source.query(`insert into t values (${index + 2}, 'same')`);
    await app.restart(keys);
  }
  if (shape !== 'standalone') await install.start({ MILLRACE_SECRET_KEY_PREVIOUS: undefined });

  await scene.source.query(`insert into t values (9, 'same')`);
  await listener.delivers('id = 9');
  await listener.isUnscathed();
  expect(await scene.target.query('select count(*)::int as rows, count(distinct v)::int as hashes from t')).toEqual([
    { rows: product.processes.length + 2, hashes: 1 },
  ]);
  if (shape === 'folder') return;

  const withOldKey = { ...install.env, ...(product as Cluster).env, MILLRACE_DATA_DIR: `${shell.folder}/other` };
  const apps = [...product.processes.map(({ app }) => app), ...(shape === 'cluster' ? ['salesforce-connector'] : [])];
  for (const app of apps as App[])
    expect(await refusalOf(app, withOldKey)).toMatch(/cannot start\. MILLRACE_SECRET_KEY is not the key.*\nSet /);
}

export async function refusesSecondStandalone({ env, product }: Install) {
  expect(await refusalOf('cli', env)).toContain(
    `Another Millrace process is using the data folder ${env.MILLRACE_DATA_DIR}`,
  );
  await product.api.get('/v1/listeners');
}
