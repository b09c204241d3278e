import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { startRunner } from '@millrace/cdc-runner';
import { postgresConnectors } from '@millrace/connector-postgres';
import { FORMAT_VERSIONS } from '@millrace/contracts';
import { openDataFolder } from '@millrace/service';
import { openDatabase, startStandalone } from '@millrace/testing';
import { dumpOf, filesOfDataFolder } from './record';
import type { Sample } from './samples';
import { feedInto, withDatabases } from './unchanged';

const tooNew = (subject: string) => ({
  code: 'FORMAT_TOO_NEW',
  message: expect.stringMatching(`${subject}.* newer release`),
});

function thrownBy(act: () => unknown) {
  try {
    return act();
  } catch (error) {
    return error;
  }
}

async function withCopy(source: string, use: (folder: string) => unknown) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-sample-'));
  cpSync(source, folder, { recursive: true });
  try {
    await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const contentsOf = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .sort()
    .map((name) => [name, statSync(join(folder, name)).isFile() && readFileSync(join(folder, name), 'utf8')]);

export function newerCases(oldest: Sample, newest: Sample) {
  test("a destination's marks, whether a listener is to write there or to be removed", () =>
    withDatabases(1, async (target) => {
      await feedInto(target)();
      await target.query(`comment on table millrace.marks is 'Millrace format ${FORMAT_VERSIONS.destination + 1}'`);
      const before = await dumpOf(target);
      await expect(feedInto(target, 'other')()).rejects.toMatchObject(tooNew('schema millrace'));
      await expect(postgresConnectors.destinations[0].remove({ url: target.url }, 'writer')).rejects.toMatchObject(
        tooNew(''),
      );
      expect(await dumpOf(target)).toBe(before);
    }));

  test('a data folder', () =>
    withCopy(newest.path('data-folder'), (folder) => {
      writeFileSync(join(folder, 'format'), `${FORMAT_VERSIONS.dataFolder + 1}\r\n`);
      const before = contentsOf(folder);
      expect(thrownBy(() => openDataFolder(folder))).toMatchObject(tooNew('data folder'));
      expect(contentsOf(folder)).toEqual(before);
    }));

  test("a runner's position", () =>
    withCopy(newest.path('runner'), (folder) =>
      withDatabases(1, async (source) => {
        const state = { ...newest.json('runner/runner.json'), format: FORMAT_VERSIONS.runner + 1 };
        await source.query('create table tailed (id int primary key)');
        cpSync(newest.path('runner'), join(folder, 'newer'), { recursive: true });
        writeFileSync(join(folder, 'newer/runner.json'), JSON.stringify(state));
        const before = [contentsOf(folder), await dumpOf(source)];
        const options = { name: 'newer', state: folder, connection: { url: source.url }, topic: { table: 'tailed' } };
        await expect(startRunner({ ...options, handler() {} })).rejects.toMatchObject({
          message: expect.stringContaining('format'),
        });
        expect([contentsOf(folder), await dumpOf(source)]).toEqual(before);
      }),
    ));

  test(
    'a store that is migrated under a running app, here one that has opened the oldest data folder',
    () =>
      withCopy(oldest.path('data-folder'), async (folder) => {
        const { api, process: app } = await startStandalone({ MILLRACE_DATA_DIR: folder });
        const { password, port } = JSON.parse(readFileSync(join(folder, 'store/postgres.json'), 'utf8'));
        const store = openDatabase(`postgres://postgres:${password}@127.0.0.1:${port}`, 'postgres');
        try {
          expect([api.token, password]).toEqual([
            oldest.text('data-folder/admin-token').trim(),
            oldest.json('data-folder/store/postgres.json').password,
          ]);
          expect(await api.get('/v1/listeners')).toMatchObject({ items: [] });
          expect(await filesOfDataFolder(folder)).toEqual(await filesOfDataFolder(newest.path('data-folder')));

          await store.query(
            `insert into millrace_store.migrations (timestamp, name) values (99, 'Later0000000000099')`,
          );
          expect(await app.exited).toEqual({ code: 1, signal: null });
          const lines = app.output
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line));
          expect(lines).toContainEqual(
            expect.objectContaining({
              level: 'error',
              code: 'STORE_TOO_NEW',
              msg: expect.stringContaining('newer release'),
            }),
          );
        } finally {
          await Promise.all([store.close(), app.stop()]);
        }
      }),
    20 * 60_000,
  );
}
