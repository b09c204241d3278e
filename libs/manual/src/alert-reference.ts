import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { code, plain, table } from './table';

interface Rule {
  readonly alert: string;
  readonly for?: string;
  readonly labels: { readonly severity: string };
  readonly annotations: { readonly description: string };
}

export function alertReference(): string {
  const { groups } = parse(readFileSync('deploy/helm/millrace/files/alerts.yaml', 'utf8')) as {
    groups: { rules: Rule[] }[];
  };
  const rows = groups
    .flatMap(({ rules }) => rules)
    .map(({ alert, for: after = 'at once', labels, annotations }) => [
      code(alert),
      `${labels.severity}, ${after}`,
      plain(annotations.description.replace(/"(millrace [\w-]+)"/g, '`$1`')),
    ]);
  return table(['Alert', 'Severity, and after', 'What to do'], rows);
}
