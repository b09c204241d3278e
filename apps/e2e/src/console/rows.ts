import { expect } from '@jest/globals';
import { waitForListener } from '@millrace/testing';
import type { ConsoleRig } from '../support/console-rig';
import { eventually } from '../support/eventually';
import { auditBothThemes, link } from './gestures';
import { button } from './parts';

const MARKUP = '<img src=x onerror=alert(1)>';
const ODD_NAME = `${MARKUP} a/b%2F?#`;

export function rowCases(site: ConsoleRig) {
  site.test('the tail shows old beside new, text stays text, and a viewer sees no row', async (visit) => {
    const { page, scene, open } = visit;
    const api = scene.api.typed;
    await scene.source.query(`create table t (id int primary key, v text, "constructor" text, long text);
      alter table t replica identity full`);
    const draft = await scene.draft();
    await api.listeners.put(ODD_NAME, draft.config as any);
    scene.repair(() => api.listeners.delete(ODD_NAME));
    await waitForListener(scene.api, ODD_NAME);
    await open('/');
    await link(page, ODD_NAME).click();
    await page.getByRole('heading', { name: ODD_NAME }).waitFor();
    await link(page, 'Live tail').click();

    await scene.source.query(`insert into t values (1, 'plain', null, repeat('x', 300) || 'end')`);
    await scene.source.query(`update t set v = $1, "constructor" = ''`, [`${MARKUP}\u202e`]);
    const update = page.getByRole('listitem').filter({ hasText: 'update' });
    await update.locator('summary').click();
    const cellsOf = (column: string) =>
      update
        .getByRole('row')
        .filter({ has: page.getByRole('rowheader', { name: column }) })
        .getByRole('cell');
    await cellsOf('v (changed)').first().waitFor();
    expect(await cellsOf('v (changed)').allTextContents()).toEqual(['plain', `${MARKUP}U+202E`]);
    expect(await cellsOf('constructor (changed)').allTextContents()).toEqual(['NULL', 'empty']);
    expect(await update.locator('[data-changed]').count()).toBe(2);
    await button(update, 'Show 63 more characters').last().click();
    expect(await cellsOf('long').last().textContent()).toContain('xend');
    expect(await page.getByRole('main').locator('img').count()).toBe(0);
    await auditBothThemes(visit);

    // Opening the change has paused the tail.
    await eventually('the table to be there', () =>
      scene.target.query(`alter table t add check (v <> 'confidential')`),
    );
    await scene.source.query(`insert into t values (2, 'confidential')`);
    await page.getByText('Paused. 1 change since.').waitFor();
    expect(await page.getByText('confidential').count()).toBe(0);
    await button(page, 'Go on').click();
    await page.getByText('confidential').waitFor();
    await link(page, 'Dead letters 1').waitFor();

    const { token } = await api.tokens.put('onlooker', { role: 'viewer' });
    scene.repair(() => api.tokens.delete('onlooker'));
    await open(new URL(page.url()).pathname, token);
    await page.getByText('This needs the role operator').waitFor();
    await link(page, 'Dead letters 1').click();
    await page.getByText('The row and the reason are shown to operators and admins.').waitFor();
    expect(await page.content()).not.toContain('confidential');
    expect(await page.getByRole('main').getByRole('button').allTextContents()).toEqual([]);
    expect(await page.getByRole('link', { name: /^(Live tail|Edit|Tokens)$/ }).count()).toBe(0);
  });
}
