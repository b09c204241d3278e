import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { builtInConnectors } from '@millrace/built-in-connectors';
import { withApps } from '@millrace/runtime';
import { manualPages, REPOSITORY, textOfPage } from '@millrace/testing';
import salesforce from '../../../apps/salesforce-connector/src/app';
import { connectorReferences } from './connector-reference';
import { partsIn, regenerated } from './generated-parts';
import { REFERENCES } from './references';

const connectors = await withApps(builtInConnectors, [salesforce]);
const references = { ...REFERENCES, ...connectorReferences(connectors) };
const pages = manualPages().filter((page) => partsIn(textOfPage(page)).length > 0);

test.each(pages)('%s says what the code says: "npm run docs" rewrites it', async (page) => {
  const fresh = await regenerated(textOfPage(page), references);
  if (process.env.MILLRACE_TEST_RECORD) writeFileSync(join(REPOSITORY, page), fresh);
  expect(textOfPage(page)).toBe(fresh);
});

test('each reference is in one page', () => {
  expect(pages.flatMap((page) => partsIn(textOfPage(page))).sort()).toEqual(Object.keys(references).sort());
});

test("every connector's every field has a description", () => {
  const rows = Object.values(connectorReferences(connectors)).flatMap((reference) => reference().split('\n'));
  expect(rows.filter((row) => /\| (\*\*Required\.\*\*)? \|$/.test(row))).toEqual([]);
});
