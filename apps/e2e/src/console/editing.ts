import { expect } from '@jest/globals';
import { startHttpServer } from '@millrace/testing';
import type { ConsoleRig } from '../support/console-rig';
import { eventually } from '../support/eventually';
import { button, filterOf } from './parts';

export function editingCases(site: ConsoleRig) {
  site.test(
    'the filter editor completes, marks errors and tries a filter, and saving warns of a new copy',
    async ({ page, scene, open, audit }) => {
      await scene.source.query(
        `create table t (id int primary key, "Unit Price" numeric); insert into t values (1, 5)`,
      );
      const listener = await scene.mirror();
      await listener.follows('insert into t values (2, 7), (3, 70)');
      await open(`/listeners/${listener.name}/edit`);
      const filter = filterOf(page);
      const complete = async (typed: string, offered: RegExp) => {
        await page.keyboard.insertText(typed);
        await page.getByRole('option', { name: offered, selected: true }).waitFor();
        await page.keyboard.press('Enter');
      };

      await filter.fill('id > 0 AND [prize] > 1');
      await page.getByText('there is no such column').waitFor();
      await page.locator('.cm-lintRange-error').waitFor();
      expect(await page.locator('.cm-lintRange-error').allTextContents()).toEqual(['[prize]']);
      await audit();
      await page.locator('.is-keyword', { hasText: 'AND' }).waitFor();
      // The editor hears late of a selection that is made from outside, as `clear` makes it.
      await filter.press('ControlOrMeta+a');
      await filter.press('Backspace');
      await complete('ceili', /^CEILING/);
      await complete('unit', /^Unit Price/);
      await page.keyboard.press('End');
      await complete(' betw', /^BETWEEN/);
      await page.keyboard.insertText('10 AND 100');
      await eventually('a trial on the last changes', async () => {
        await button(page, 'Try the filter').click();
        expect(await page.getByText(/^\d of the /).textContent()).toMatch(/^1 of the last \d changes would pass/);
      });
      expect(await page.getByRole('row', { name: /Passes/ }).textContent()).toContain('70');

      await page.getByRole('button', { name: 'Review and save' }).click();
      await page.getByRole('dialog').getByText(`“${listener.name}” is copied again`).waitFor();
      expect((await listener.read()).topic).toEqual({ table: 't' });
      await button(page, 'Save and copy again').click();
      await page.getByRole('heading', { level: 1, name: listener.name }).waitFor();
      expect((await listener.read()).topic).toEqual({ table: 't', filter: 'CEILING([Unit Price]) BETWEEN 10 AND 100' });
      await eventually('the other rows to go', async () =>
        expect(await scene.target.query('select id from t')).toEqual([{ id: 3 }]),
      );
    },
  );

  site.test(
    'a connection is added and edited with its secrets unseen and kept, and is deleted after its sync',
    async ({ page, scene, open }) => {
      const server = await startHttpServer();
      scene.own(() => server.close());
      const name = 'crm <b>/v1.0';
      const path = `/v1/connections/${encodeURIComponent(name)}`;
      const lastSent = async () => {
        await button(page, `Check ${name}`).click();
        await page.getByRole('dialog').getByText('The connection works.').waitFor();
        await page.keyboard.press('Escape');
        return server.requests.at(-1).headers;
      };

      await open('/connections');
      await page.getByRole('link', { name: 'Add a connection' }).click();
      await page.getByRole('radio', { name: /^HTTP/ }).check();
      await page.getByLabel('URL', { exact: true }).fill(server.url);
      await page.getByLabel('Bearer token', { exact: true }).fill('first-secret');
      await page.getByLabel('Name', { exact: true }).fill(name);
      await button(page, 'More settings').click();
      await button(page, 'Add to Headers').click();
      await page.keyboard.insertText('X-Key');
      await page.getByLabel('Value of Headers 1', { exact: true }).fill('second-secret');
      await page.getByLabel('Timeout (ms)').fill('soon');
      await button(page, 'More settings').click();
      await button(page, 'Save').click();
      await page.getByText('Timeout (ms) must be of type integer.').waitFor();
      await page.getByLabel('Timeout (ms)').fill('60000');
      await button(page, 'Save').click();

      await page.getByRole('link', { name }).click();
      await page.getByLabel('Timeout (ms)').fill('50000');
      expect(await page.getByLabel('Bearer token', { exact: true }).inputValue()).toBe('');
      await button(page, 'Save').click();
      await button(page.getByRole('dialog'), 'Save').click();
      expect(await lastSent()).toMatchObject({ authorization: 'Bearer first-secret', 'x-key': 'second-secret' });
      expect(await scene.api.get(path)).toMatchObject({ timeoutMs: 50_000 });

      await scene.api.put('/v1/syncs/unused', { destination: { type: 'http', connection: name } });
      for (const [list, doomed] of [
        ['Syncs', 'unused'],
        ['Connections', name],
      ]) {
        await page.getByRole('link', { name: list, exact: true }).click();
        await button(page, `Delete ${doomed}`).click();
        await button(page.getByRole('dialog'), 'Delete').click();
        await page.getByRole('link', { name: doomed, exact: true }).waitFor({ state: 'detached' });
      }
      expect((await scene.api.request('GET', path)).status).toBe(404);
    },
  );
}

export function staleEditCases(site: ConsoleRig) {
  site.test("an edit undoes nobody else's, keeps what it does not touch, and starts nothing", async (visit) => {
    const { page, scene, open } = visit;
    await scene.source.query('create table t (id int primary key, email text, ssn text, note text)');
    const listener = await scene.listen('t', { listener: { status: 'Disabled' } });
    const column = (name: string) => page.getByRole('checkbox', { name, exact: true });
    await open(`/listeners/${listener.name}/edit`);
    await column('note').uncheck();
    const table = { name: 't', filter: 'id > 0\r\nAND id < 9', excludeColumns: ['SSN'], mask: { Email: 'redact' } };
    await listener.patch({ topic: { table: null, tables: [table] } });
    await button(page, 'Review and save').click();
    await page.getByText('has been changed since this page was opened').waitFor();

    await page.reload();
    await filterOf(page).getByText('id', { exact: true }).first().waitFor();
    await filterOf(page).press('ControlOrMeta+z');
    expect(await column('ssn').isChecked()).toBe(false);
    expect(await page.getByLabel('Mask of email').inputValue()).toBe('redact');
    await column('note').uncheck();
    await button(page, 'Review and save').click();
    await page.getByRole('dialog').getByRole('button', { name: /^Save/ }).click();
    await page.getByRole('heading', { level: 1, name: listener.name }).waitFor();
    expect(await listener.read()).toMatchObject({
      status: 'Disabled',
      topic: { tables: [{ ...table, excludeColumns: ['SSN', 'note'] }] },
    });
  });
}
