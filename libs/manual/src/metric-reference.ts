import { METRICS, type Exporter, type MetricDefinition } from '@millrace/telemetry';
import { code, plain, table } from './table';

const EXPORTERS: Record<Exporter, string> = {
  every: 'Every app',
  pump: 'Its host',
  writer: 'The writer',
  status: 'The API',
};

export function metricReference(): string {
  const rows = Object.entries<MetricDefinition>(METRICS).map(([name, { type, labels, exporter, help }]) => [
    code(name),
    type,
    labels.map(code).join(', '),
    EXPORTERS[exporter],
    plain(help),
  ]);
  return table(['Metric', 'Type', 'Labels', 'From', 'Meaning'], rows);
}
