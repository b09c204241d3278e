import { expect } from '@jest/globals';
import type { ConsoleRig } from '../support/console-rig';
import { eventually } from '../support/eventually';
import { PLAIN_TABLE } from '../support/scene';
import { auditBothThemes, choose, confirm, link } from './gestures';
import { button } from './parts';

export function operatingCases(site: ConsoleRig) {
  site.test(
    'the overview puts a broken destination first, with its fix, and a dead letter is replayed',
    async (visit) => {
      const { page, scene, open } = visit;
      await scene.source.query(`${PLAIN_TABLE}; insert into t values (1, 'one')`);
      const listener = await scene.mirror();
      await open('/');
      const row = page
        .getByRole('list', { name: 'Listeners' })
        .getByRole('listitem')
        .filter({ hasText: listener.name });
      await row.getByText('Running').waitFor();
      expect(await row.innerText()).toMatch(/-source\s+public\.t[^]*-target/);

      await scene.target.query('alter table t rename to gone');
      await scene.source.query(`insert into t values (2, 'two')`);
      const { problem } = await listener.shows({ state: 'Failed', code: 'DESTINATION_MISMATCH' });
      const wrong = page.getByRole('region', { name: 'What is wrong' });
      await wrong.getByText(problem.message).waitFor();
      await wrong.getByText(problem.fix).waitFor();
      await auditBothThemes(visit);

      await scene.target.query(
        `alter table gone rename to t; alter table t add constraint short check (length(v) < 5)`,
      );
      await scene.source.query(`insert into t values (3, 'too long'), (4, 'longer still')`);
      await listener.shows({ state: 'Running', deadLetters: 2 });
      await link(wrong, 'See 2 dead letters').click();
      await page.getByRole('row', { name: 'v too long' }).waitFor();
      await page.getByText('violates check constraint "short"').first().waitFor();
      await auditBothThemes(visit);

      await page.getByRole('checkbox').last().check();
      await button(page, 'Discard 1 chosen').click();
      await confirm(page, 'Discard');
      await scene.target.query('alter table t drop constraint short');
      await button(page, 'Replay all').click();
      await page.getByText('1 replayed').waitFor();
      await page.getByText('No dead letters').waitFor();
      expect(await scene.target.query('select v from t where id > 2')).toEqual([{ v: 'too long' }]);
    },
  );

  site.test(
    'a listener is verified, repaired, backfilled, explained, stopped, resumed, reset and deleted',
    async (visit) => {
      const { page, scene, open } = visit;
      await scene.source.query(`create table "Big" (id bigint primary key, v text);
      insert into "Big" values (1, 'one'), (9007199254740993, 'exact')`);
      const listener = await scene.mirror('"Big"', { listener: { topic: { tables: ['public.*'] } } });
      await scene.target.query(`delete from "Big" where id = 1`);
      await open(`/listeners/${listener.name}`);
      await page.getByText('2 rows of 1 table').waitFor();
      await auditBothThemes(visit);

      await choose(page, 'More', 'Verify…');
      await confirm(page, 'Verify');
      await page.getByText('2 rows compared: 1 missing').waitFor();
      await page.getByText('public.Big id 1').waitFor();
      await auditBothThemes(visit);
      await button(page, 'Repair…').click();
      await confirm(page, 'Repair');
      await page.getByText('Repaired').waitFor();
      await listener.converges();

      await scene.target.query(`update "Big" set v = 'bent'`);
      await button(page, 'Backfill…').click();
      await page.getByLabel('Some tables').check();
      await page.getByLabel('public.Big').check();
      await page.getByLabel('Only these keys').fill('9007199254740993\n');
      await confirm(page, 'Backfill');
      await page.getByText('1 row copied').waitFor();
      expect(await scene.target.query('select v from "Big" order by id')).toEqual([{ v: 'bent' }, { v: 'exact' }]);

      await link(page, 'Explain').click();
      await page.getByText('Standalone runs every listener direct').waitFor();
      await auditBothThemes(visit);

      await button(page, 'Disable').click();
      await listener.shows({ state: 'Disabled' });
      await button(page, 'Enable').click();
      await listener.shows({ state: 'Running' });
      await listener.patch({ active: false });
      await button(page, 'Resume').click();
      await listener.shows({ state: 'Running', active: true });

      await choose(page, 'More', 'Reset…');
      expect(await button(page, 'Reset').isDisabled()).toBe(true);
      await page.getByLabel('to confirm').fill(listener.name);
      await confirm(page, 'Reset');
      await listener.converges();

      await choose(page, 'More', 'Delete…');
      await page.getByLabel('to confirm').fill(listener.name);
      await confirm(page, 'Delete');
      await link(page, 'Create your first sync').waitFor();
      await page.goBack();
      await page.getByText(`There is no listener “${listener.name}”`).waitFor();
    },
  );

  site.test(
    'while the API is unreachable the page says so and shows no figures, and then comes back',
    async (visit) => {
      const { page, scene, open, excuse } = visit;
      await scene.source.query(PLAIN_TABLE);
      const listener = await scene.listen('t', { listener: { status: 'Disabled' } });
      await open('/');
      await link(page, listener.name).waitFor();

      excuse(/ERR_INTERNET_DISCONNECTED/);
      await page.context().setOffline(true);
      await page.getByRole('heading', { name: 'The API is unreachable' }).waitFor();
      expect(await page.getByRole('main').innerText()).not.toMatch(new RegExp(`${listener.name}|Longest lag`));
      await visit.audit();

      await page.context().setOffline(false);
      await link(page, listener.name).waitFor();
      await page.keyboard.press('/');
      await page.keyboard.type('no such thing');
      await page.getByText('No listener matches').waitFor();
      await eventually('the search to be in the address', async () =>
        expect(page.url()).toMatch(/search=no\+such\+thing$/),
      );
    },
  );
}
