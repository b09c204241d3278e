import { expect } from '@jest/globals';
import type { Page } from '@millrace/testing';
import type { ConsoleRig } from '../support/console-rig';
import { button } from './parts';

const UNUSUAL = {
  definitions: { node: { properties: { name: { type: 'string' }, next: { $ref: '#/definitions/node' } } } },
  properties: {
    login: {
      oneOf: [
        { properties: { kind: { const: 'none' } }, required: ['kind'] },
        { properties: { kind: { const: 'user' }, user_name: { type: 'string' } }, required: ['kind', 'user_name'] },
      ],
    },
    chain: { $ref: '#/definitions/node' },
    ports: { type: 'array', items: { type: 'integer' } },
    verify: { type: 'boolean', default: true },
    level: { anyOf: [{ const: 1, title: 'Low' }, { const: 2, title: 'High' }, { type: 'null' }] },
  },
  required: ['login', 'chain', 'ports', 'verify', 'level'],
};

const descriptionsIn = ({ properties = {} }: any): string[] =>
  Object.entries<any>(properties)
    .filter(([key, { deprecated }]) => !deprecated && key !== 'filter')
    .flatMap(([, property]) => [...[property.description ?? []].flat(), ...descriptionsIn(property)]);

/** Opens every fold, and finds each field of the schema by its description. */
async function expectFormOf(page: Page, { type, schema }: any) {
  const folds = page.locator('form button[aria-expanded=false]');
  while (await folds.evaluateAll((all) => all.map((fold) => fold.click()).length));
  const text = await page.locator('form').textContent();
  expect({ type, missing: descriptionsIn(schema).filter((each) => !text.includes(each)) }).toEqual({
    type,
    missing: [],
  });
}

/** No server is asked: only the forms are on trial. */
async function answerForServers(page: Page) {
  await page.route('**/v1/connections/*/check*', (route) => route.fulfill({ json: { ok: true, checks: [] } }));
  await page.route('**/v1/connections/*/tables*', (route) =>
    route.fulfill({ json: { items: [], next: null, total: 0 } }),
  );
  await page.route('**/v1/preview', (route) =>
    route.fulfill({ json: { tables: [], slots: [], sourceSql: [], destinationSql: [] } }),
  );
}

export function formCases(site: ConsoleRig) {
  site.test("each type's form has every field of its schema, a connector app's too", async ({ page, scene, open }) => {
    const { items } = await scene.api.get<any>('/v1/connectors');
    const ofKind = (wanted: string) => items.filter(({ kind }) => kind === wanted);
    const choose = (index: number) => page.getByRole('group', { name: 'Type' }).getByRole('radio').nth(index).check();
    const connectionOf = (type: string) => ofKind('connection').find((connection) => connection.type === type);
    expect(ofKind('source').filter(({ app }) => app)).not.toEqual([]);
    const asked = ofKind('lookup').map(({ type }) => ({ name: `asked-${type}`, type }));
    await page.route('**/v1/connections?*', (route) => route.fulfill({ json: { items: asked, next: null } }));
    await answerForServers(page);
    await open('/new');

    for (const [index, source] of [...ofKind('source').entries()].reverse()) {
      await choose(index);
      await expectFormOf(page, connectionOf(source.connectionTypes[0]));
      await button(page, 'Check the connection').click();
      await button(page, 'Continue').click();
      if (index === 0) await button(page, 'Type the names instead').click();
      await page.getByText('Filter', { exact: true }).waitFor();
      await expectFormOf(page, source);
      if (index > 0) await button(page, 'Back').click();
    }
    await page.getByLabel('Table', { exact: true }).fill('t');
    await button(page, 'Continue').click();
    await page.getByText('Where should they go?').waitFor();
    for (const [index, destination] of ofKind('destination').entries()) {
      await choose(index);
      await expectFormOf(page, destination);
      await expectFormOf(page, connectionOf(destination.connectionType));
    }
    await button(page, 'Check the connection').click();
    await button(page, 'Continue').click();
    await button(page, 'Lookup').click();
    for (const lookup of ofKind('lookup')) {
      await page.getByLabel('Connection to ask').selectOption(`asked-${lookup.type}`);
      await expectFormOf(page, lookup);
    }
  });

  site.test(
    'unions, references, lists and JSON in a schema give the values that were typed',
    async ({ page, open }) => {
      const items = [{ kind: 'connection', type: 'unusual', schema: UNUSUAL }];
      await page.route('**/v1/connectors', (route) => route.fulfill({ json: { items, next: null } }));
      await answerForServers(page);
      await open('/new/connection');

      await page.getByLabel('Kind of Login').selectOption('user');
      await page.getByLabel('User name').fill('ada');
      await page.getByRole('button', { name: 'More settings' }).click();
      await page.getByLabel('Next').fill('{"id": 9007199254740993}');
      await page.getByText('would lose digits').waitFor();
      await page.getByLabel('Next').fill('{"name": "last"}');
      for (const port of ['1', '2', '3']) {
        await button(page, 'Add to Ports').click();
        await page.keyboard.insertText(port);
      }
      await button(page, 'Remove Ports 2').click();
      await page.getByLabel('Verify').uncheck();
      await page.getByRole('combobox', { name: 'Level' }).selectOption('High');

      const [request] = await Promise.all([page.waitForRequest('**/check*'), button(page, 'Check').click()]);
      expect(request.postDataJSON()).toEqual({
        type: 'unusual',
        login: { kind: 'user', user_name: 'ada' },
        chain: { next: { name: 'last' } },
        ports: [1, 3],
        verify: false,
        level: 2,
      });
    },
  );
}
