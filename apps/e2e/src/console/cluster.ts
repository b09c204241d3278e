import { expect } from '@jest/globals';
import type { ConsoleRig } from '../support/console-rig';
import { eventually } from '../support/eventually';
import { PLAIN_TABLE } from '../support/scene';
import { auditBothThemes, choose, confirm, link } from './gestures';

export function clusterCases(site: ConsoleRig) {
  site.test(
    'a listener is replayed from a time, its threads are drawn, and its topic shows as starved',
    async (visit) => {
      const { page, scene, open } = visit;
      await scene.api.typed.topics.put('fast', { size: 'Medium' });
      await scene.source.query(PLAIN_TABLE);
      const listener = await scene.mirror('t', { listener: { assignedTopic: 'fast' } });
      const since = new Date().toISOString();
      await listener.follows(`insert into t values (1, 'one')`);
      await scene.target.query('delete from t');

      await open(`/listeners/${listener.name}`);
      await choose(page, 'More', 'Reset…');
      await page.getByLabel('Replay from a time').check();
      await page.getByLabel('From', { exact: true }).fill(since);
      await page.getByLabel('to confirm').fill(listener.name);
      await confirm(page, 'Reset');
      await page.getByText('Replays from').waitFor();
      await listener.converges();

      await link(page, 'Topics').click();
      const threads = page
        .getByRole('group', { name: 'Threads by topic' })
        .getByRole('row', { name: /^fast/ })
        .getByRole('listitem');
      await eventually('a thread for each partition', async () => {
        const drawn = (await threads.allTextContents()).map((text) => text.replace(/^Thread \d+: /, '').trim());
        expect(drawn.sort()).toEqual(['partitions 0', 'partitions 1']);
      });
      await auditBothThemes(visit);

      scene.repair(() => site.rig.cluster.addReplica('worker-manager'));
      await site.rig.app('worker-manager').stop();
      await page.getByText('No worker is running').waitFor();
      await link(page, 'Overview').click();
      await page
        .getByRole('region', { name: 'What is wrong' })
        .getByText(/No thread serves the topic.*“fast”/)
        .waitFor();
    },
  );
}
