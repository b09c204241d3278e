import type { Figure } from './figures';

/** A rate must be at least its limit, and any other figure at most. */
export interface Target {
  readonly contender: string;
  /** Default: the rate. */
  readonly figure?: Figure;
  readonly limit: number;
  /** Makes the limit a multiple of that contender's figure. */
  readonly peer?: string;
  /** The heat in which the peer ran, if it is another. */
  readonly peerHeat?: string;
}

const onEachRoute = (target: (route: string) => Omit<Target, 'contender'>, suffix = ''): Target[] =>
  ['cluster', 'direct'].map((route) => ({ contender: route + suffix, ...target(route) }));

export const rateOf = (limit: number): Target[] => onEachRoute(() => ({ limit }));

export const shareOfOwnRate = (limit: number, peerHeat: string): Target[] =>
  onEachRoute((peer) => ({ limit, peer, peerHeat }));

/** What every shape, feature, source and destination must reach. */
export const twiceDebezium = (peerHeat?: string): Target[] =>
  onEachRoute(() => ({ limit: 2, peer: 'debezium', peerHeat }));

const rates = (ofDebezium: number, ofPostgres: number): Target[] => [
  { contender: 'cluster', limit: ofDebezium, peer: 'debezium' },
  { contender: 'direct', limit: ofPostgres, peer: 'postgres' },
];

const sharesOfDebezium = (figure: Figure, cluster: number, direct: number): Target[] =>
  onEachRoute((route) => ({ figure, limit: route === 'cluster' ? cluster : direct, peer: 'debezium' }));

const COSTS = [...sharesOfDebezium('ownCpu', 1 / 3, 1 / 5), ...sharesOfDebezium('residentBytes', 1 / 2, 1 / 6)];

const SHAPING = [
  ...onEachRoute((peer) => ({ limit: 0.9, peer }), '-filter'),
  ...onEachRoute(() => ({ limit: 1, peer: 'debezium' }), '-audit'),
];

export const RACE_TARGETS = {
  inserts: [...rates(3, 0.85), ...COSTS, ...SHAPING],
  mix: [...rates(2.3, 1), ...COSTS, ...SHAPING],
  hotKeys: [...rates(5, 2), ...COSTS],
  farMix: [
    { contender: 'cluster', limit: 2.3, peer: 'debezium' },
    { contender: 'direct', limit: 0.8, peer: 'direct', peerHeat: 'mix' },
  ],
  copy: rates(2, 0.8),
  latency: [...sharesOfDebezium('p50Ms', 1, 1 / 2), ...sharesOfDebezium('p99Ms', 1, 1 / 2)],
} satisfies Record<string, Target[]>;
