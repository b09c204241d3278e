import { expect, test } from '@jest/globals';
import { ConfigStore } from '@millrace/config-store';
import { Metrics } from '@millrace/telemetry';
import { createDatabase, testPostgres, waitFor } from '@millrace/testing';
import { exportStatus } from './status-exporter';

const quiet = () => undefined;
const logger = { debug: quiet, info: quiet, warn: quiet, error: quiet };

test('one replica at a time exports the status, and a scrape outlasts a failure to read it', async () => {
  const database = await createDatabase((await testPostgres()).url);
  const store = await ConfigStore.open({ databaseUrl: database.url, secretKey: 'k'.repeat(32), logger });
  let read = () => Promise.resolve({ listeners: [], slots: [], topics: [{ topic: 'fast', partitions: 2 }] } as any);
  const [older, younger] = ['a', 'b'].map((replicaId) => {
    const replica = {
      metrics: new Metrics(),
      logger,
      replicaId,
      close: null,
      onClose: (close) => (replica.close = close),
    };
    exportStatus(replica, store.runtime, () => read());
    return replica;
  });
  const exportedBy = (expected: boolean[]) =>
    waitFor('the turn', async () => {
      const texts = await Promise.all([older, younger].map(({ metrics }) => metrics.render()));
      expect(texts.map((text) => text.includes('millrace_topic_partitions{topic="fast"} 2'))).toEqual(expected);
      return texts;
    });
  try {
    await exportedBy([true, false]);
    await older.close();
    expect((await exportedBy([false, true]))[1]).toContain('\nmillrace_status_exported 1');
    read = () => Promise.reject(new Error('Down.'));
    expect((await exportedBy([false, false]))[1]).toContain('\nmillrace_status_exported 0');
  } finally {
    await Promise.all([older.close(), younger.close()]);
    await store.close().finally(database.drop);
  }
});
