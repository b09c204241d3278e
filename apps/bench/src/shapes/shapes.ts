import { messageOf } from '@millrace/contracts';
import { startProxy, waitFor } from '@millrace/testing';
import { Arena } from '../arena';
import type { Contender, Mirrors } from '../contenders/contender';
import { whileBacklogPilesUp } from '../loads/backlog';
import { digits } from '../loads/load';
import type { Usage } from '../meter';
import { percentile } from '../percentile';
import { outputOf, progress, type PartOptions } from '../race';
import { table, verdict } from '../table';
import { createTable, findRow, insertRows, type Shape } from './shape';

const TARGET_RATIO = 2;
const WARM_UP_SHARE = 1 / 3;

/** In whole hundreds, which every shape's transactions divide. */
const sizeOf = ({ size }: Shape, scale: number): number => Math.max(1, Math.round((size * scale) / 100)) * 100;

/** One shape's rounds, on tables that a contender mirrors. */
class Trial {
  private fences = 0;

  constructor(
    private readonly arena: Arena,
    private readonly shape: Shape,
    private readonly pids: readonly number[],
    private readonly accepted: string,
  ) {}

  async round(size: number): Promise<Usage> {
    const { arena, shape } = this;
    const names = shape.tables.map(({ name }) => name).join();
    await arena.onBoth(`truncate ${names}`);
    if (shape.fill) await arena.generate(shape.fill(size));
    await (
      await this.fence()
    )();
    await arena.onBoth(`vacuum analyze ${names}`);
    const { stopMeter, result: arrival } = await whileBacklogPilesUp(arena, this.pids, async () => {
      await arena.generate(shape.backlog(size));
      return this.fence();
    });
    await arrival();
    const usage = stopMeter(size);
    // Debezium's sink may write a batch's deletes just after its fence. That moment is not held against it.
    await waitFor('the tables to be equal', () => this.checkTables().then(() => true));
    return usage;
  }

  private async checkTables(): Promise<void> {
    for (const { name, columns } of this.shape.tables) {
      const names = columns.map((each) => each.name);
      await this.arena.checkTables(`(select * from ${name} where ${this.accepted})`, names);
    }
  }

  /** A row in each table, and on each lane: neither Debezium's topics nor lanes keep order among themselves. */
  private async fence(): Promise<() => Promise<unknown>> {
    const { arena, shape } = this;
    const numbers = Array.from({ length: shape.listener ? 64 : 1 }, () => -++this.fences);
    for (const each of shape.tables)
      await arena.source.query(insertRows(each, `unnest(array[${numbers.join()}]::bigint[]) as n`));
    const found = shape.tables.flatMap((each) => numbers.map((n) => `exists (${findRow(each, n)})`)).join(' and ');
    return () =>
      arena.until(
        'the last change to reach the target',
        async () => (await arena.target.query(`select where ${found}`)).length,
      );
  }
}

async function timeShape(arena: Arena, mirrors: Mirrors, shape: Shape, options: PartOptions): Promise<Usage> {
  const accepted = (mirrors.setsRowsAside && shape.accepted) || 'true';
  await arena.onBoth([...shape.tables.map(createTable), shape.setUp].join(';'));
  if (accepted !== 'true') await arena.target.query(`alter table ${shape.tables[0].name} add check (${accepted})`);
  const proxy = shape.roundTripMs ? await startProxy(arena.target.url) : undefined;
  proxy?.delay((shape.roundTripMs ?? 0) / 2);
  const undo = await mirrors.begin(shape, proxy?.url ?? arena.target.url);
  try {
    const trial = new Trial(arena, shape, mirrors.pids, accepted);
    await trial.round(sizeOf(shape, options.scale * WARM_UP_SHARE));
    const rounds: Usage[] = [];
    while (rounds.length < options.rounds) rounds.push(await trial.round(sizeOf(shape, options.scale)));
    const median = percentile(
      rounds.map(({ changesPerSecond }) => changesPerSecond),
      0.5,
    );
    return rounds.find(({ changesPerSecond }) => changesPerSecond === median) ?? rounds[0];
  } finally {
    await undo();
    await arena.untilSlotsAreGone();
    await proxy?.close();
  }
}

function timeContender(
  contender: Contender,
  shapes: readonly Shape[],
  options: PartOptions,
): Promise<Map<Shape, Usage>> {
  return Arena.with(async (arena) => {
    const mirrors = (await contender.startMirrors?.(arena, outputOf(options))) as Mirrors;
    const usages = new Map<Shape, Usage>();
    for (const shape of shapes) {
      try {
        const usage = await timeShape(arena, mirrors, shape, options);
        usages.set(shape, usage);
        progress(`${contender.title}, ${shape.name}: ${digits(usage.changesPerSecond)}/s, tables equal`);
      } catch (error) {
        progress(`${contender.title}, ${shape.name} failed: ${messageOf(error)}`);
        process.exitCode = 1;
      }
    }
    return usages;
  });
}

/** Backlogs of many shapes, which one start of each contender drains in turn. */
export async function shapeRaces(options: PartOptions): Promise<string> {
  const results = new Map<string, Map<Shape, Usage>>();
  for (const contender of options.contenders.filter((each) => each.startMirrors !== undefined))
    results.set(contender.name, await timeContender(contender, options.shapes, options));
  const cellOf = (name: string, shape: Shape): string => {
    const [ours, theirs] = [name, 'debezium'].map((each) => results.get(each)?.get(shape));
    if (!ours) return 'failed';
    const figures = `${digits(ours.changesPerSecond)}/s, ${digits(ours.residentBytes / 2 ** 20)} MB`;
    if (!theirs || ours === theirs) return figures;
    const ratio = ours.changesPerSecond / theirs.changesPerSecond;
    return `${figures}, ${ratio.toFixed(1)}x ${verdict(TARGET_RATIO, ratio)}`;
  };
  const names = [...results.keys()];
  return [
    `shapes: changes a second and peak memory, against a target of ${TARGET_RATIO}x Debezium`,
    table([
      ['', 'Changes', ...names],
      ...options.shapes.map((shape) => [
        shape.title,
        digits(sizeOf(shape, options.scale)),
        ...names.map((name) => cellOf(name, shape)),
      ]),
    ]),
    'Debezium calculates no column, and its destination rejects no row.',
  ].join('\n');
}
