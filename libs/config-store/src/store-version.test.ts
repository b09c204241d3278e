import { expect, test } from '@jest/globals';
import { createDatabase, testPostgres, waitFor } from '@millrace/testing';
import { Database } from './database';
import { ConfigStore } from './index';
import { MIGRATIONS } from './migrations';
import { prepareStore } from './prepare-store';

const quiet = () => undefined;
const logger = { debug: quiet, info: quiet, warn: quiet, error: quiet };
const CONTENTS = `select table_name, query_to_xml(format('table millrace_store.%I', table_name), true, false, '')::text
  from information_schema.tables where table_schema = 'millrace_store' order by 1`;

test('a replica that runs while a newer one migrates writes nothing more, and nor does one that starts later', async () => {
  const database = await createDatabase((await testPostgres()).url);
  const options = { databaseUrl: database.url, secretKey: 'k'.repeat(32), logger };
  const old = await ConfigStore.open(options);
  const refusals = [];
  old.onTooNew(({ code }) => refusals.push(code));
  const lease = await old.runtime.acquire({ id: 'pump', revision: 0, connectionIds: [] } as any, 'old');
  let writes = 0;
  const attempts = [
    () => lease.save({ position: `${++writes}`, written: '', cursor: null }),
    () => old.runtime.keepAlive(`holder ${++writes}`, 1000, null),
    () => old.runtime.writeLedger('pump', ++writes),
    () =>
      old.admin.change(
        (catalog) => ({ ...catalog, tokens: [{ name: `${++writes}`, role: 'admin', hash: `${writes}` }] }),
        'ann',
      ),
  ];
  const tryAll = () =>
    Promise.all(
      attempts.map((attempt) =>
        attempt().then(
          () => 'written',
          ({ code }) => code,
        ),
      ),
    );
  expect(await tryAll()).toEqual(attempts.map(() => 'written'));

  let before, racing;
  class Later {
    name = 'Later0000000000099';
    async up() {
      before = await database.query(CONTENTS);
      racing = tryAll();
    }
    async down() {}
  }
  const newer = new Database(options, logger, [...MIGRATIONS, Later]);
  try {
    await newer.open(() => prepareStore(newer, options, logger));
    expect(await racing).not.toContain('written');
    await waitFor('every write to be refused', async () => (await tryAll()).every((code) => code === 'STORE_TOO_NEW'));
    expect(new Set(refusals)).toEqual(new Set(['STORE_TOO_NEW']));
    await expect(ConfigStore.open(options)).rejects.toMatchObject({ code: 'STORE_TOO_NEW' });

    const ofOthers = (tables) => tables.filter(({ table_name }) => table_name !== 'migrations');
    expect(ofOthers(await database.query(CONTENTS))).toEqual(ofOthers(before));
  } finally {
    await Promise.all([old.close(), newer.close()]);
    await database.drop();
  }
});
