import { findConnector, type PumpSpec, type SourceConnector } from '@millrace/contracts';
import type { KafkaRoute } from '@millrace/kafka-route';
import type { PumpEnvironment } from './runtime-options';

export function routeOf({ route }: PumpEnvironment): KafkaRoute {
  if (!route) throw new Error('This process has no Kafka, and the pump needs it.');
  return route;
}

export function sourceOf({ connectors }: PumpEnvironment, spec: PumpSpec): SourceConnector {
  return findConnector(connectors.sources, spec.kind === 'capture' ? spec.sourceType : spec.listener.sourceType);
}
