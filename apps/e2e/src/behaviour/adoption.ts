import { expect } from '@jest/globals';
import type { Database } from '@millrace/testing';
import pg from 'pg';
import { directOrLong } from '../support/coverage';
import { eventually } from '../support/eventually';
import { askSlot, footprintOf, slotReaches } from '../support/replication';
import type { Rig } from '../support/rig';
import type { Scene } from '../support/scene';
import { idsOf } from '../support/table-contents';
import { gap, IN_THE_GAP, TWO_ROWS, whileCutOff } from './gap-trial';

const makeSlot = (name: string) => `select pg_create_logical_replication_slot('${name}', 'pgoutput')`;

/** Reads a slot as another tool would, and confirms nothing. Gives the function that stops it. */
async function readSlot(scene: Scene, { url, name }: Database) {
  const reader = new pg.Client({
    connectionString: url,
    replication: 'database',
    application_name: 'other tool',
  } as pg.ClientConfig);
  await reader.on('error', () => undefined).connect();
  reader
    .query(`START_REPLICATION SLOT ${name} LOGICAL 0/0 (proto_version '1', publication_names 'theirs')`)
    .catch(() => undefined);
  const stop = () => void reader.connection.stream.destroy();
  scene.repair(stop);
  await slotReaches(scene.source, 'active');
  return stop;
}

export function adoptionCases(rig: Rig) {
  rig.test(
    "another tool's slot is adopted once it is free: what it holds arrives, and nothing is copied",
    async (scene) => {
      const { source, target } = scene;
      await source.query(`${TWO_ROWS}; create publication theirs for all tables`);
      scene.repair(() => source.query('drop publication theirs'));
      await target.query(TWO_ROWS.replace(`(1, 'kept'), `, ''));
      await expect(
        scene.draft('t', { sourceAttributes: { slot: { name: source.name, adopt: true } } }),
      ).rejects.toThrow('a publication that is older than it');
      const sourceAttributes = { slot: { name: source.name, adopt: true }, publication: { name: 'theirs' } };
      const listener = await scene.draft('t', { sourceAttributes, listener: { autoOffsetReset: 'None' } });
      expect((await listener.refusal()).detail).toContain(`no replication slot ${source.name} to adopt`);

      await source.query(makeSlot(source.name));
      await source.query(IN_THE_GAP);
      const stopReading = await readSlot(scene, source);
      const pid = await askSlot(source, 'active_pid');
      expect(await listener.refusal()).toMatchObject({
        code: 'SLOT_NOT_OURS',
        detail: expect.stringContaining('other tool'),
      });
      expect(await askSlot(source, 'active_pid')).toBe(pid);
      stopReading();
      await slotReaches(source, 'not active');

      await listener.save();
      await source.query(`insert into t values (4, 'after')`);
      await listener.delivers('id = 4');
      expect(await idsOf(target)).toEqual([3, 4]);
      await listener.isUnscathed();
      expect(await footprintOf(source)).toMatchObject({ slots: [source.name], publications: ['theirs'] });

      await scene.api.delete(listener.path);
      await eventually('the slot to go', async () =>
        expect(await footprintOf(source)).toMatchObject({ slots: [], publications: ['theirs'] }),
      );
    },
  );

  directOrLong(rig)('a slot and a publication are made under the names given, for one reader alone', async (scene) => {
    const { source } = scene;
    await source.query(`${TWO_ROWS}; create publication chosen`);
    const sourceAttributes = { slot: { name: source.name }, publication: { name: 'chosen' } };
    const listener = await scene.draft('t', { sourceAttributes });
    expect((await listener.refusal()).detail).toContain('The publication chosen exists');
    await source.query('drop publication chosen');
    await source.query(makeSlot(source.name));
    expect((await listener.refusal()).fix).toContain('slot.adopt');
    await source.query(`select pg_drop_replication_slot('${source.name}')`);

    await listener.save();
    await listener.follows(IN_THE_GAP);
    expect(await footprintOf(source)).toMatchObject({
      slots: [source.name],
      publications: expect.arrayContaining(['chosen']),
    });
    const second = await scene.draft('t', { sourceAttributes, into: 'second', listener: { route: 'direct' } });
    expect((await second.refusal()).detail).toContain(`would both need the slot ${source.name}`);

    await scene.api.post(`${listener.path}/reset`);
    await listener.shows({ generation: 2, state: 'Running', copy: { state: 'Done' } });
    await listener.follows(`insert into t values (4, 'after a reset')`);
    await scene.api.patch(`/v1/connections/${listener.name}-source`, { slot: null, publication: null });
    await listener.shows(gap('SLOT_LOST', /no longer names/));
    await listener.follows(`insert into t values (5, 'under names of its own')`);
    expect(JSON.stringify(await footprintOf(source))).not.toMatch(new RegExp(`chosen|${source.name}`));
  });

  directOrLong(rig)(
    "a named slot that has become someone else's is neither read, evicted nor dropped",
    async (scene) => {
      const { source } = scene;
      await source.query(`${TWO_ROWS}; create publication theirs for table t`);
      scene.repair(() => source.query(`drop publication theirs; select pg_drop_replication_slot('${source.name}')`));
      const listener = await scene.mirror('t', { sourceAttributes: { slot: { name: source.name } } });
      await whileCutOff(scene.target, source, async (sql) => {
        await sql(`select pg_drop_replication_slot('${source.name}'); ${IN_THE_GAP}`);
        await sql(makeSlot(source.name));
      });
      await listener.shows({
        state: 'Failed',
        code: 'SLOT_NOT_OURS',
        message: expect.stringContaining('replaced by something else'),
      });
      const stopReading = await readSlot(scene, source);
      const pid = await askSlot(source, 'active_pid');
      await listener.shows({ message: expect.stringContaining(`process ${pid} (other tool)`) });
      expect(await askSlot(source, 'active_pid')).toBe(pid);
      stopReading();
      await slotReaches(source, 'not active');

      await scene.api.delete(listener.path);
      await eventually('its own publications to go', async () =>
        expect((await footprintOf(source)).publications).toEqual(['theirs']),
      );
      expect((await footprintOf(source)).slots).toEqual([source.name]);
    },
  );
}
