import type { Contender, Mirrors } from '../contenders/contender';
import { timeEach, type Heat, type Result, type Track } from '../heats';
import type { Usage } from '../meter';
import { scaled } from '../numbers';
import type { PartOptions } from '../options';
import { reportFailure } from '../progress';
import { createTable } from '../sql';
import { twiceDebezium } from '../targets';
import { SHAPES } from './catalog';
import type { Shape } from './shape';
import { ShapeRounds } from './shape-rounds';

/** A JVM needs 500,000 changes to settle, and then far fewer for each new shape. */
const WARM_UP_SHARES = { coldJvm: 5 / 3, warmJvm: 1 / 3, other: 1 / 10 };
/** Every shape's transactions divide it. */
const SIZE_STEP = 200;

const HEATS = new Map<Shape, Heat>(
  SHAPES.map((shape) => {
    const { name, title, feature } = shape;
    return [shape, { name, description: title, targets: twiceDebezium(feature?.plain) }];
  }),
);

const withoutFeatures = (shapes: readonly Shape[]): Shape[] =>
  SHAPES.filter((plain) => shapes.some(({ name, feature }) => (feature?.plain ?? name) === plain.name));

async function timeShape(
  { arena, time }: Track,
  contender: Contender,
  mirrors: Mirrors,
  shape: Shape,
  warmUpScale: number,
): Promise<void> {
  const { tables, setUp, feature } = shape;
  await arena.onBoth([...tables.map(createTable), setUp].join(';'));
  if (feature?.accepted) await arena.target.query(`alter table ${tables[0].name} add check (${feature.accepted})`);
  const undo = await mirrors.begin(shape);
  try {
    const rounds = new ShapeRounds(arena, shape, mirrors.pids, contender.deletesLate);
    const measure = (scale: number): Promise<Usage> => rounds.run(scaled(shape.size, scale, SIZE_STEP));
    await time({ heat: HEATS.get(shape) as Heat, warmUp: () => measure(warmUpScale), measure });
  } finally {
    await undo();
    await arena.untilSlotsAreGone();
    // At ten times the usual size, all the shapes' tables would take some 40 GB.
    await arena.onBoth(`drop table ${tables.map(({ name }) => name).join()}`);
  }
}

async function timeShapes(contender: Contender, track: Track, options: PartOptions): Promise<void> {
  const mirrors = (await contender.startMirrors?.(track.arena, track.onOutput)) as Mirrors;
  const { coldJvm, warmJvm, other } = WARM_UP_SHARES;
  for (const [at, shape] of (mirrors.hasFeatures ? options.shapes : withoutFeatures(options.shapes)).entries()) {
    const jvmShare = at === 0 ? coldJvm : warmJvm;
    const warmUpScale = options.scale * (contender.usesJvm ? jvmShare : other);
    await timeShape(track, contender, mirrors, shape, warmUpScale).catch((error: unknown) =>
      reportFailure(`${contender.title}, ${shape.name}`, error),
    );
  }
}

/** Backlogs of many shapes, which one start of each contender drains in turn. */
export function shapeRaces(options: PartOptions): Promise<Result[]> {
  const contenders = options.contenders.filter((each) => 'startMirrors' in each);
  return timeEach(contenders, options, (contender, track) => timeShapes(contender, track, options));
}
