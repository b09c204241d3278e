import { expect } from '@jest/globals';
import { MillraceClient } from '@millrace/api-client';
import type { ConsoleRig } from '../support/console-rig';
import { auditBothThemes, choose, confirm, link, overflowsSideways } from './gestures';
import { button } from './parts';

export function administeringCases(site: ConsoleRig) {
  const name = 'on a phone, an admin signs in with a token, manages tokens and topics, reads the record, and signs out';
  site.test(
    name,
    async (visit) => {
      const { page, scene } = visit;
      const { url, token } = site.rig.product;
      const { keyboard } = page;
      const look = async () => {
        expect(await overflowsSideways(page)).toBe(false);
        await auditBothThemes(visit);
      };
      await page.goto('/tokens#code=spent');
      await page.getByRole('alert').waitFor();
      expect(page.url()).toBe(`${url}/tokens`);
      await page.getByLabel('Token').fill('wrong');
      await keyboard.press('Enter');
      await page.getByText('Millrace does not know this token').waitFor();
      await look();
      await page.getByLabel('Token').fill(` ${token} `);
      await keyboard.press('Enter');
      await button(page, 'New token').and(page.locator(':enabled')).waitFor();
      expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain(token);

      // By keyboard alone: the focus enters the dialog, and comes back to its button.
      await button(page, 'New token').press('Enter');
      await page.getByRole('dialog').waitFor();
      await keyboard.type('grafana');
      for (const key of ['Tab', 'ArrowDown', 'Enter']) await keyboard.press(key);
      const issued = await page.getByRole('dialog').getByText(/^mrt_/).innerText();
      const holder = new MillraceClient({ url, token: issued });
      expect(await holder.me()).toMatchObject({ name: 'grafana', role: 'operator' });
      await keyboard.press('Escape');
      // A closed dialog has no role, but stays in the page until its close event.
      await page.locator('dialog').waitFor({ state: 'detached' });
      expect(await page.evaluate('document.activeElement.textContent')).toBe('New token');
      expect(await page.content()).not.toContain(issued);
      await look();

      await button(page, 'New token').click();
      await page.getByLabel('Name').fill('grafana');
      await button(page, 'Create').click();
      await page.getByText('There is a token “grafana” already').waitFor();
      await button(page, 'Cancel').click();
      await button(page, 'Revoke: grafana').click();
      await confirm(page, 'Revoke');
      await expect(holder.me()).rejects.toMatchObject({ status: 401 });

      await link(page, 'Topics').click();
      await page.getByText('Standalone has no workers').waitFor();
      await button(page, 'New topic').click();
      await page.getByLabel('Name').fill('fast');
      await confirm(page, 'Create');
      await button(page, 'Edit fast').click();
      await page.getByLabel('Name').fill('quick');
      await page.getByLabel('Medium').check();
      await confirm(page, 'Save');
      expect(await scene.api.typed.topics.all()).toMatchObject([{ name: 'quick', size: 'Medium' }]);
      await look();
      await button(page, 'Delete quick').click();
      await confirm(page, 'Delete');
      await page.getByText('No topics').waitFor();

      await link(page, 'Changes').click();
      await page.getByText('size Small → Medium').click();
      await page.getByRole('row', { name: 'name (changed) fast quick' }).waitFor();
      await look();

      const session = await page.evaluate<string>("localStorage.getItem('millrace.session')");
      await choose(page, 'Signed in as admin', 'Sign out');
      await page.getByRole('heading', { name: 'Sign in to Millrace' }).waitFor();
      await expect(new MillraceClient({ url, token: session }).me()).rejects.toMatchObject({ status: 401 });
    },
    { viewport: { width: 375, height: 740 } },
  );
}
