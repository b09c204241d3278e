import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { findTool } from '@millrace/local-servers';
import { stringify } from 'yaml';
import { ALERT_CASES } from './monitoring/alert-cases';
import { logCases } from './monitoring/logs';
import { ALERTS, ALERTS_FILE, DASHBOARD_QUERIES, promtool } from './monitoring/prometheus';

const folder = mkdtempSync(join(tmpdir(), 'millrace-rules-'));
beforeAll(() => findTool('promtool'), 20 * 60_000);
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name: string, content: object) {
  writeFileSync(join(folder, name), stringify(content, { aliasDuplicateObjects: false }));
  return join(folder, name);
}

test('promtool accepts the alert rules', async () => {
  expect(await promtool(['check', 'rules', ALERTS_FILE])).toContain(`${ALERTS.length} rules found`);
});

test('each alert fires when it should, and is quiet otherwise', async () => {
  expect(Object.keys(ALERT_CASES)).toEqual(ALERTS.map(({ alert }) => alert));
  const tests = ALERTS.flatMap(({ alert: alertname, labels: ofRule, annotations }) => {
    const { fires, alsoFires = [], labels, summary, quiet } = ALERT_CASES[alertname];
    const trial = (input: object, exp_alerts: object[]) => ({
      interval: '1m',
      input_series: Object.entries(input).map(([series, values]) => ({
        series,
        values: typeof values === 'number' ? `${values}+0x60` : values,
      })),
      alert_rule_test: [{ eval_time: '30m', alertname, exp_alerts }],
    });
    const alert = { exp_labels: { ...ofRule, ...labels }, exp_annotations: { ...annotations, summary } };
    return [...[fires, ...alsoFires].map((input) => trial(input, [alert])), ...quiet.map((input) => trial(input, []))];
  });
  const file = saved('tests.yaml', { rule_files: [resolve(ALERTS_FILE)], tests });
  expect(await promtool(['test', 'rules', file])).toContain('SUCCESS');
});

test('every query of the dashboard parses', async () => {
  const rules = DASHBOARD_QUERIES.map((expr, at) => ({ record: `query_${at}`, expr }));
  expect(rules.length).toBeGreaterThan(20);
  expect(DASHBOARD_QUERIES.join()).not.toContain('$');
  const file = saved('queries.yaml', { groups: [{ name: 'dashboard', rules }] });
  expect(await promtool(['check', 'rules', file])).toContain(`${rules.length} rules found`);
});

describe('the log', logCases);
