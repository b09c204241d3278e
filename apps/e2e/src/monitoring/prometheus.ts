import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { findTool } from '@millrace/local-servers';
import { parse } from 'yaml';

export const ALERTS_FILE = 'deploy/helm/millrace/files/alerts.yaml';
export const ALERTS = parse(readFileSync(ALERTS_FILE, 'utf8')).groups.flatMap(({ rules }) => rules);

const { panels, templating } = JSON.parse(readFileSync('deploy/helm/millrace/files/dashboard.json', 'utf8'));

/** As Grafana would send them. */
export const DASHBOARD_QUERIES: string[] = [
  ...panels.flatMap(({ targets = [] }) => targets.map(({ expr }) => expr)),
  ...templating.list.flatMap(({ query }) => /^label_values\((.*), \w+\)$/.exec(query)?.[1] ?? []),
].map((query) =>
  templating.list.reduce(
    (text, { name }) => text.replaceAll(`$${name}`, '.*'),
    query.replaceAll('$__rate_interval', '1m'),
  ),
);

/** What is left of a query without its labels, ranges, functions, numbers and keywords. */
export const metricsIn = (query: string) =>
  query
    .replace(/"[^"]*"/g, '')
    .replace(/\{.*?\}|\[.*?\]|\b(by|on|ignoring) \(.*?\)/g, '')
    .replace(/\w+\s*\(|\b(and|or|unless)\b/g, '')
    .match(/\b[a-z]\w+/g) ?? [];

/** Fails with what it printed, unless it is content. */
export async function promtool(args: string[], input = '') {
  const file = await findTool('promtool');
  return new Promise((resolve, reject) => {
    const child = execFile(file, args, (error, stdout, stderr) =>
      error ? reject(new Error(stdout + stderr)) : resolve(stdout),
    );
    child.stdin.on('error', () => undefined).end(input);
  });
}

/** The metrics of some processes, as one Prometheus would have them. */
export async function scrape(processes: readonly { url: string }[]) {
  const texts = await Promise.all(processes.map(async ({ url }) => (await fetch(`${url}/metrics`)).text()));
  const series = [...texts.join('\n').matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)];
  return {
    texts,
    names: new Set(series.map(([, name]) => name)),
    /** Undefined if there is no such series. */
    sum(metric: string, labels: Record<string, string> = {}) {
      const wanted = Object.entries(labels).map(([label, value]) => `${label}="${value}"`);
      const found = series.filter(
        ([, name, all = '']) => name === metric && wanted.every((label) => all.includes(label)),
      );
      return found.length > 0 ? found.reduce((sum, [, , , value]) => sum + Number(value), 0) : undefined;
    },
  };
}
