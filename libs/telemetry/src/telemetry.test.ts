import { expect, test } from '@jest/globals';
import { MillraceError } from '@millrace/contracts';
import { Availability, Metrics } from './index';

test('an outage is logged once, and so is its end', () => {
  const lines = [];
  const keep = (_, message) => lines.push(message);
  const redis = new Availability('Redis', { info: keep, warn: keep });
  expect(redis.waitingFor).toBe('Connecting to Redis.');

  redis.down(new MillraceError('REDIS_UNAVAILABLE', 'refused'));
  redis.down(new MillraceError('REDIS_UNAVAILABLE', 'timed out'));
  expect(redis.waitingFor).toMatch(/^timed out\. Check .*MILLRACE_REDIS_URL/);
  redis.up();
  redis.up();

  expect(redis.waitingFor).toBeNull();
  expect(lines).toEqual([expect.stringMatching(/^Waiting for Redis\. refused\. Check/), 'Reached Redis.']);
});

test('metrics show the process, and the pumps that run at the time of the scrape', async () => {
  const metrics = new Metrics();
  const spec = { id: 'direct-1', kind: 'direct', listener: { name: 'the "best" orders' }, sync: { name: 'copy' } };
  const labels = 'pump="direct-1",kind="direct",listener="the \\"best\\" orders"';
  let pumps = [{ spec, status: { state: 'Running', changes: 7 } }];
  metrics.watchPumps(() => pumps);

  await metrics.render();
  const text = await metrics.render();
  expect(text).toContain('process_resident_memory_bytes');
  expect(text).toContain(`millrace_pump_changes_total{${labels}} 7\n`);
  expect(text).toContain(`millrace_pump_state{${labels},state="Running"} 1\n`);
  expect(text).toContain(`millrace_pump_state{${labels},state="Failed"} 0\n`);

  pumps = [];
  expect(await metrics.render()).not.toContain('direct-1');
});

const specOf = (name, kind = 'deliver'): any => ({
  id: name,
  kind,
  listener: { name, topicId: 't' },
  sync: { name: 'copy' },
});

test('a change counts at its last hop alone, under the name of its topic, until its listener is deleted', async () => {
  const metrics = new Metrics();
  const { deliveries } = metrics;
  deliveries.follow({ topics: [{ id: 't', name: 'fast' }], listeners: [{ name: 'a' }] } as any);
  deliveries.count(specOf('a', 'listen'), 1000, [5]);
  deliveries.count(specOf('a'), 1000, [10, 240]);
  deliveries.count(specOf('a'), 1, [400_000]);

  const labels = 'listener="a",sync="copy",topic="fast"';
  const buckets = { '0.01': 1, '0.1': 1, '0.25': 2, '300': 2, '+Inf': 3 };
  expect((await metrics.render()).split('\n')).toEqual(
    expect.arrayContaining([
      `millrace_changes_total{${labels}} 1001`,
      ...Object.entries(buckets).map(([le, count]) => `millrace_latency_seconds_bucket{${labels},le="${le}"} ${count}`),
      `millrace_latency_seconds_sum{${labels}} 400.25`,
      `millrace_latency_seconds_count{${labels}} 3`,
    ]),
  );
  deliveries.follow({ topics: [], listeners: [] });
  expect(await metrics.render()).not.toContain('listener="a"');
});

test('overlapping scrapes share one reading of the status', async () => {
  const metrics = new Metrics();
  let readings = 0;
  metrics.watchStatus(async () => (readings++, null));
  await Promise.all([metrics.render(), metrics.render()]);
  await metrics.render();
  expect(readings).toBe(2);
});
