import { expect, test } from '@jest/globals';
import { createDatabase, testPostgres, waitFor } from '@millrace/testing';
import { sessionNameOf } from './bookkeeping';
import { WriteWatch } from './write-watch';

test('a long write is stalled only while the server is not at work on it', async () => {
  const database = await createDatabase((await testPostgres()).url);
  const writer = { id: 'writer', generation: 1, pumpId: 'pump', token: 1 };
  const stalls = [];
  const report = (update) => stalls.push(update.stalls.destination);
  let endWrite;
  const watch = new WriteWatch({ connection: { url: database.url }, writer, report }, 50);
  const watched = watch.during(new Promise((resolve) => (endWrite = resolve)));
  try {
    expect(await waitFor('a stall', () => stalls[0])).toMatchObject({
      message: expect.stringContaining('destination'),
    });
    const session = await database.connect();
    session.query(`set application_name = '${sessionNameOf(writer)}'; select pg_sleep(600)`).catch(() => undefined);
    await waitFor('the stall to end', () => stalls.length > 1);
    expect(stalls[1]).toBeNull();
  } finally {
    endWrite();
    await watched;
    await database.drop();
  }
});
