export { Availability } from './availability';
export { METRICS, type Exporter, type MetricDefinition } from './catalog';
export { createLogger, LOG_LEVELS, type LogLevel } from './logger';
export { Metrics } from './metrics';
export type { InstallReading, ListenerReading, SlotReading, TopicReading } from './status';
