import { MillraceClient } from '@millrace/api-client';
import { afterAll, beforeAll, expect } from '@jest/globals';
import { launchBrowser, WatchedPage, type Browser, type Page, type PageOptions, type Route } from '@millrace/testing';
import { Rig, START_TIMEOUT_MS, type RigOptions } from './rig';
import type { Scene } from './scene';

export interface Visit {
  readonly page: Page;
  readonly scene: Scene;
  /** Loads a page of the console, signed in with the token: by default the admin's. */
  open(path: string, token?: string): Promise<void>;
  /** Has axe look at the page as it is now. The end of each case does so too. */
  audit(onlyRules?: string[]): Promise<void>;
  /** For a console error that the case itself causes. */
  excuse(pattern: RegExp): void;
}

/** One product and one browser for all the cases of the enclosing `describe`. They take turns. */
export class ConsoleRig {
  readonly rig: Rig;
  private browser?: Browser;

  constructor(options: RigOptions = {}, route: Route = 'direct') {
    this.rig = new Rig(route, { ...options, exclusive: true });
    beforeAll(async () => void (this.browser = await launchBrowser()), START_TIMEOUT_MS);
    afterAll(() => this.browser?.close());
  }

  /** A case fails on a console error, a breach of the policy, a request to another origin or a serious axe violation. */
  test(name: string, run: (visit: Visit) => Promise<void>, options?: PageOptions) {
    this.rig.test(name, async (scene) => {
      const { url, token: adminToken } = this.rig.product;
      const watched = await WatchedPage.open(this.browser, url, options);
      const { page } = watched;
      try {
        await run({
          page,
          scene,
          open: async (path, token = adminToken) => {
            // An address that differs only after its # would load nothing.
            if (page.url() !== 'about:blank') await page.goto('about:blank');
            const { code } = await new MillraceClient({ url, token }).createSignInCode();
            await page.goto(`${path}#code=${code}`);
          },
          audit: (onlyRules) => watched.audit(onlyRules),
          excuse: (pattern) => watched.excuse(pattern),
        });
        await watched.audit();
        expect(watched.faults).toEqual([]);
      } catch (error) {
        const shown = await page.locator('body').ariaSnapshot({ timeout: 5000 }).catch(String);
        throw new Error([error.message, ...watched.faults, 'The page:', shown].join('\n'), { cause: error });
      } finally {
        await watched.close();
      }
    });
  }
}
