import { setTimeout as delay } from 'node:timers/promises';
import { expect } from '@jest/globals';
import {
  Dice,
  NEXT_VERSION,
  historyOf,
  numberArrivals,
  overtakenIn,
  randomTransaction,
  randomWrite,
  recordHistory,
  repeatUntilStopped,
  trailOf,
  versionedRows,
  versionedTable,
  waitFor,
} from '@millrace/testing';
import { eventually } from '../support/eventually';
import type { Listener } from '../support/listener';
import type { Scene } from '../support/scene';

const KEYS = 150;
const PACE_MS = 10;
const STATEMENTS_PER_TRUNCATE = 750;

const trailName = ({ ends }: Listener) => `${ends.into}_trail`;

/** Seeded random transactions on one table, with key changes, TOASTed values and truncates, and listeners that audit it. */
export class AuditedLoad {
  private readonly orderings = new Map<Listener, string>();
  private readonly dice = new Dice();
  private statements = 0;
  private transactions = 0;
  stop = async () => {};

  private constructor(private readonly scene: Scene) {}

  static async prepare(scene: Scene) {
    await scene.source.query(versionedTable('t') + versionedRows('t', KEYS / 2, 3) + recordHistory('t'));
    const load = new AuditedLoad(scene);
    scene.repair(() => load.stop());
    return load;
  }

  /** Call it before `start`. The first copy is dropped from the trail, so that a second would show. */
  async mirror(into: string, ordering: string, assignedTopic?: string) {
    const listener = await this.scene.draft('t', { into, listener: { ordering, assignedTopic } });
    await this.scene.api.patch(`/v1/syncs/${listener.name}`, { destination: { auditTable: trailName(listener) } });
    await listener.save();
    await listener.copied();
    await listener.converges();
    await this.scene.target.query(numberArrivals(trailName(listener)));
    this.orderings.set(listener, ordering);
    return listener;
  }

  start(paceMs = PACE_MS) {
    this.stop = repeatUntilStopped(async () => {
      await this.scene.source.query(randomTransaction(this.dice, () => this.statement()));
      this.transactions++;
      await delay(paceMs);
    });
  }

  /** Waits until the source has had `count` more transactions. */
  async makes(count: number) {
    const wanted = this.transactions + count;
    await waitFor(`${count} transactions`, () => this.transactions >= wanted, { timeoutMs: 120_000 });
  }

  /** Waits until each listener has delivered a write that was made after this call. */
  async flows() {
    const [{ version }] = await this.scene.source.query(`select ${NEXT_VERSION} as version`);
    for (const listener of this.orderings.keys()) await listener.delivers(`version > ${version}`);
  }

  /** At rest, checks the tables, and the trails since the last check. */
  async check() {
    const { source, target } = this.scene;
    const history = await historyOf(source, 't');
    try {
      expect(history.length).toBeGreaterThan(0);
      for (const [listener, ordering] of this.orderings) {
        const trail = trailName(listener);
        await listener.converges({ timeoutMs: 30_000 });
        // The tables can be equal before the last changes, which undo each other, have arrived.
        await eventually(
          `${trail} to show each change once`,
          async () => expect(await trailOf(target, trail, 't')).toEqual(history),
          { timeoutMs: 5_000 },
        );
        expect(await target.query(`select key from ${trail} where op = 'copy' limit 5`)).toEqual([]);
        expect({ trail, overtaken: await overtakenIn(target, trail, ordering) }).toEqual({ trail, overtaken: [] });
        await listener.isUnscathed();
      }
    } finally {
      await source.query('delete from history');
      for (const listener of this.orderings.keys()) await target.query(`delete from ${trailName(listener)}`);
    }
  }

  private statement() {
    if (++this.statements % STATEMENTS_PER_TRUNCATE === 0) return 'truncate t';
    return randomWrite(this.dice, 't', () => this.dice.below(KEYS));
  }
}
