export { checkShaping, type ShapingFacts } from './check-shaping';
export { RecentChanges } from './recent-changes';
export { shapeBatches } from './shape-batches';
export { Shaper } from './shaper';
export type { TableShaper } from './table-shaper';
export { LookupWriter } from './lookups/lookup-writer';
export type { JoinConfig } from './lookups/record-join';
export { versionOf } from './version';
