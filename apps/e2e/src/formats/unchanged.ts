import { expect, test } from '@jest/globals';
import { ConfigStore } from '@millrace/config-store';
import { postgresConnectors } from '@millrace/connector-postgres';
import { FORMAT_VERSIONS } from '@millrace/contracts';
import { recordsOf } from '@millrace/frames';
import { createDatabase, DestinationFeed, testPostgres, textTable, type Database } from '@millrace/testing';
import { uncompressSync } from 'lz4-napi';
import { CONTROL_MESSAGE } from '../../../../libs/service/src/control/control-announcer';
import { dumpOf } from './record';
import { logger } from './reopen';
import { frameOf, type Sample } from './samples';
import { storedTypes } from './stored-types';

const HEADER_BYTES = 15;

export async function withDatabases(count: number, use: (...databases: Database[]) => Promise<unknown>) {
  const { url } = await testPostgres();
  const databases = await Promise.all(Array.from({ length: count }, () => createDatabase(url)));
  await use(...databases).finally(() => Promise.all(databases.map((database) => database.drop())));
}

export function feedInto({ url }: Database, table = 't') {
  const sync = { destination: { auditTable: 'trail' } };
  const feed = new DestinationFeed(postgresConnectors.destinations[0], url, 'writer', { sync });
  return () => feed.send([textTable(table, ['id']), { op: 'insert', after: ['1'] }]).finally(() => feed.close());
}

/** When one of these fails, see "Changing a format" in docs/stored-formats.md. */
export function unchangedCases(newest: Sample) {
  test('the versions, and the types that are stored as JSON', () => {
    expect({ versions: FORMAT_VERSIONS, types: storedTypes() }).toEqual(newest.json('formats.json'));
  });

  test("the store's schema, our own at a destination, and the audit table", () =>
    withDatabases(2, async (sampled, fresh) => {
      await sampled.query(newest.text('store.sql') + newest.text('warehouse.sql'));
      await (await ConfigStore.open({ databaseUrl: fresh.url, secretKey: 'k'.repeat(32), logger })).close();
      await feedInto(fresh)();
      expect(await fresh.query('select from millrace_store.migrations')).toHaveLength(FORMAT_VERSIONS.store);
      const [before, now] = await Promise.all(
        [sampled, fresh].map(async (database) => [
          await dumpOf(database, '--schema-only', '--schema=millrace*', '--exclude-table=millrace.seen_*'),
          await dumpOf(database, '--schema-only', '--table=trail'),
        ]),
      );
      expect(now).toEqual(before);
    }));

  test('frames, byte for byte, and control messages', () => {
    // Another release of lz4 may pack the same bytes otherwise.
    const unpacked = (record: Buffer) =>
      [record.subarray(0, HEADER_BYTES), uncompressSync(record.subarray(HEADER_BYTES))].map((part) =>
        part.toString('hex'),
      );
    for (const { base64, frame } of newest.json('kafka.json')) {
      const record = Buffer.from(base64, 'base64');
      if (frame)
        expect([...recordsOf(frameOf(base64), record.readUIntBE(1, 6))].map(unpacked)).toEqual([unpacked(record)]);
      else expect(record.toString()).toBe(CONTROL_MESSAGE);
    }
  });
}
