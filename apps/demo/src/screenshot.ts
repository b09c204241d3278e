import { signInLink } from '@millrace/api-client';
import { launchBrowser, WatchedPage } from '@millrace/testing';
import type { Show } from './demo';
import { say } from './screen';
import { stageShowcase, tradeFor } from './showcase';

/** The charts show what the page has seen, so it is left open for a while. */
const WATCH_MS = 45_000;

/** Saves a picture of the console's overview. */
export const screenshotTo =
  (path: string): Show =>
  async (deployment, signal, keep) => {
    const { url, api } = deployment.product;
    const sample = await stageShowcase(deployment, keep);
    const browser = await launchBrowser();
    keep({ stop: () => browser.close() });
    const { page } = await WatchedPage.open(browser, url, {
      viewport: { width: 1240, height: 850 },
      deviceScaleFactor: 1.5,
    });
    await page.goto(await signInLink(api.typed));
    await tradeFor(sample, WATCH_MS, signal);
    await page.screenshot({ path });
    say(`Saved ${path}.`);
  };
