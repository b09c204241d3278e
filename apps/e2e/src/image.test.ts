import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Container, Image, run } from '@millrace/local-pods';
import { FULL_SIZE } from '@millrace/testing';
import { composeCases } from './deploy/compose';
import { addOwnConnector } from './deploy/own-connector';
import { podCases } from './deploy/pods';
import { securedPodCases } from './deploy/secured-pods';

let image: Image;
let builtApps: string[];
let builtAt: Date;

beforeAll(async () => {
  image = await Image.build({ fromSources: FULL_SIZE });
  builtApps = readdirSync(join(image.mounts['/app'], 'dist/apps'));
  addOwnConnector(image);
  // Past the last write of the build, which is timed more finely.
  builtAt = new Date(Date.now() + 1);
}, 20 * 60_000);
afterAll(() => image?.remove());

describe("the image's files", () => {
  test('are the apps and the console, without sources, tests or tools', () => {
    const app = image.mounts['/app'];
    expect(builtApps).toEqual([
      ...['cdc-publisher', 'cli', 'config-api', 'console'],
      ...['listener-manager', 'salesforce-connector', 'worker-manager'],
    ]);
    const unwanted = [
      'apps',
      'deploy',
      ...['nx', 'jest', 'typescript', 'esbuild', 'vite', 'react'].map((name) => `node_modules/${name}`),
    ];
    expect(unwanted.filter((path) => existsSync(join(app, path)))).toEqual([]);
  });

  test('run the command line when no app is named', async () => {
    expect(await new Container(image, { name: 'millrace' }).exec()).toContain('Usage: millrace');
  });

  test('refuse to start standalone with a store or a key that would go with the container', async () => {
    const container = new Container(image, { name: 'millrace', args: ['start'], env: { MILLRACE_ADMIN_TOKEN: 'set' } });
    await expect(container.exec()).rejects.toThrow('Set: MILLRACE_DATABASE_URL MILLRACE_SECRET_KEY\n');
    await expect(container.exec(['millrace', 'sync', 'a', 'b'])).rejects.toThrow('the image has none');
  });
});

describe("in the chart's pods,", () => securedPodCases(() => image));
describe("in the chart's cluster,", () => podCases(() => image, 'cluster'));
describe("in the chart's standalone mode,", () => podCases(() => image, 'standalone'));
describe('the compose file:', () => composeCases(() => image));

test('none of them wrote among the files of the image', async () => {
  expect(await run(['find', image.mounts['/app'], '-newermt', builtAt.toISOString()])).toBe('');
});
