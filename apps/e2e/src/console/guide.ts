import { expect } from '@jest/globals';
import { startHttpServer, waitFor } from '@millrace/testing';
import type { ConsoleRig } from '../support/console-rig';
import { eventually } from '../support/eventually';
import type { Scene } from '../support/scene';
import { button, connect, filterOf, tableIn } from './parts';

const MARKUP = '<img src=x onerror=alert(1)>';
const SHOP = `
  create table orders (id int primary key, status text, note text, email text);
  create table visits (at timestamptz);
  create table "${MARKUP}" (id int primary key);
  insert into orders values (1, 'paid', 'private', 'a@example.com'), (2, 'draft', 'private', 'b@example.com')`;

async function namesIn({ api }: Scene) {
  const lists = ['connections', 'syncs', 'listeners'].map((list) => api.get<any>(`/v1/${list}`));
  return (await Promise.all(lists)).map(({ items }) => items.map(({ name }) => name));
}

export function guideCases(site: ConsoleRig) {
  site.test(
    'two URLs become a running sync through the guide, and a row arrives',
    async ({ page, scene, open, audit }) => {
      await scene.source.query(SHOP);
      const name = `orders-to-${scene.target.name}`;
      scene.repair(() => scene.api.request('DELETE', `/v1/listeners/${name}`));
      const before = await namesIn(scene);
      await open('/new');
      await connect(page, scene.source.url);

      await tableIn(page, MARKUP).waitFor();
      await tableIn(page, 'visits').click();
      await button(page, 'Sync its inserts only').waitFor();
      expect(await tableIn(page, 'visits').getAttribute('aria-selected')).toBe('false');
      await page.keyboard.press('ArrowUp');
      await page.keyboard.press('Space');
      await page.getByRole('checkbox', { name: 'note' }).uncheck();
      await page.getByLabel('Mask of email').selectOption('Redacted');
      await filterOf(page).fill("[status] != 'draft'");
      await button(page, 'Try the filter').click();
      await page.getByText('1 of the first 2 rows passed the filter.').waitFor();
      await audit();
      await button(page, 'Continue').click();

      await page.getByText('Where should they go?').waitFor();
      await connect(page, scene.target.url);
      const previewed = page.getByRole('group', { name: 'Rows of public.orders' });
      await previewed.waitFor();
      expect(await previewed.getByRole('cell').allTextContents()).toEqual(['1', 'paid', 'REDACTED']);
      expect(await namesIn(scene)).toEqual(before);
      await button(page, 'Start syncing').click();

      await page.getByRole('heading', { level: 1, name }).waitFor();
      await scene.source.query(`insert into orders values (3, 'sent', 'private', 'c@example.com')`);
      await eventually('the rows to arrive', async () =>
        expect(await scene.target.query('select * from orders order by id')).toEqual([
          { id: 1, status: 'paid', email: 'REDACTED' },
          { id: 3, status: 'sent', email: 'REDACTED' },
        ]),
      );
    },
  );

  site.test(
    'a failed check shows its fix, and a last step that fails saves nothing',
    async ({ page, scene, open, audit }) => {
      await scene.source.query(SHOP);
      const reader = await scene.role(scene.source);
      const before = await namesIn(scene);
      await open('/new');
      await page.getByLabel('URL', { exact: true }).fill(reader.url);
      await button(page, 'Check the connection').click();
      const failed = page.getByRole('listitem').filter({ has: page.getByRole('img', { name: 'Failed' }) });
      expect(await failed.last().textContent()).toMatch(
        new RegExp(`Fix .*ALTER ROLE "?${reader.name}"? .*REPLICATION`),
      );
      expect(await page.getByLabel('URL', { exact: true }).inputValue()).not.toContain(new URL(reader.url).password);
      await audit();

      await connect(page, scene.source.url);
      await page.getByRole('option', { name: /^All of public/ }).click();
      await page.getByText('1 table left out').waitFor();
      await button(page, 'Continue').click();
      await page.getByText('Where should they go?').waitFor();
      const refusal = page.getByRole('alert').getByText(/orders.* no .*key/);
      // The preview passes, and its answer comes only after the refusal.
      let answerPreview: () => Promise<void>;
      await page.route('**/v1/preview', async (route) => {
        const response = await route.fetch();
        answerPreview = () => route.fulfill({ response });
      });
      await connect(page, scene.target.url);
      await waitFor('the preview', () => answerPreview, { timeoutMs: 60_000 });
      await scene.source.query('alter table orders drop constraint orders_pkey');
      await button(page, 'Start syncing').click();

      await refusal.waitFor();
      await answerPreview();
      await page.getByText('The first rows, as the destination would get them').waitFor();
      expect(await refusal.count()).toBe(1);
      expect(await namesIn(scene)).toEqual(before);
    },
  );

  site.test(
    'an operator makes a sync of saved connections, by forms alone, on a narrow dark screen',
    async ({ page, scene, open }) => {
      const hooks = await startHttpServer();
      scene.own(() => hooks.close());
      scene.repair(() => scene.api.request('DELETE', '/v1/listeners/polled'));
      await scene.source.query('create table t (id int primary key, version bigserial); insert into t values (7)');
      await scene.api.put('/v1/connections/to-poll', { type: 'postgres', url: scene.source.url });
      await scene.api.put('/v1/connections/hooks', { type: 'http', url: hooks.url });
      const { token } = await scene.api.put<any>('/v1/tokens/guided', { role: 'operator' });
      const choose = async (type: RegExp, connection: string) => {
        await page.getByRole('radio', { name: type }).check();
        const option = page.getByRole('option', { name: new RegExp(`^${connection} `) });
        await page.getByLabel('Connection', { exact: true }).selectOption(await option.getAttribute('value'));
        expect(await page.getByLabel('URL', { exact: true }).count()).toBe(0);
        await button(page, 'Check the connection').click();
      };

      await open('/new', token);
      await choose(/^Polling/, 'to-poll');
      await button(page, 'Continue').click();
      await page.getByLabel('From', { exact: true }).fill('t');
      await button(page, 'Continue').click();
      await page.getByText('Cursor column is required.').waitFor();
      await page.keyboard.type('version');
      await page.keyboard.press('Enter');
      await page.getByText('Where should they go?').waitFor();
      await choose(/^HTTP/, 'hooks');
      await button(page, 'Continue').click();
      await page.getByLabel('Where to start').selectOption({ label: 'Earliest: copy what exists, then stream' });
      await page.getByLabel('Name', { exact: true }).fill('polled');
      expect(await page.evaluate('document.documentElement.scrollWidth <= innerWidth')).toBe(true);
      await button(page, 'Start syncing').click();

      await page.getByRole('heading', { level: 1, name: 'polled' }).waitFor();
      await waitFor('the webhook', () => hooks.requests.find(({ body }) => body.includes('"id":7')), {
        timeoutMs: 60_000,
      });
    },
    { colorScheme: 'dark', viewport: { width: 390, height: 800 } },
  );
}
