import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { signInLink, type MillraceClient } from '@millrace/api-client';
import { BUILT_APPS, launchBrowser, WatchedPage, type Product } from '@millrace/testing';
import type { Arena } from '../arena';
import { medianOf } from '../rounds';

const COMMAND_TIMEOUT_MS = 10 * 60_000;

/** In the page, frame by frame: a locator looks too seldom to time anything. */
const untilDrawn = (selector: string): string => `new Promise((resolve, reject) => {
  const look = () => requestAnimationFrame(document.querySelector('${selector}') ? resolve : look);
  look();
  setTimeout(() => reject(new Error('The overview was not drawn.')), 60000);
})`;

export async function medianMs(times: number, work: () => Promise<unknown>): Promise<number> {
  const { ms } = await medianOf(times, async () => {
    const started = performance.now();
    await work();
    return { ms: performance.now() - started };
  });
  return ms;
}

export function millrace({ url, token }: Product, ...args: string[]): Promise<unknown> {
  return promisify(execFile)(process.execPath, [join(BUILT_APPS, 'cli/main.js'), ...args], {
    env: { ...process.env, MILLRACE_URL: url, MILLRACE_TOKEN: token },
    timeout: COMMAND_TIMEOUT_MS,
  });
}

/** From asking a signed-in browser for the page until its list, of all the listeners, is on the screen. */
export async function overviewMs(arena: Arena, client: MillraceClient, listeners: number): Promise<number> {
  const browser = await launchBrowser();
  arena.atEnd(() => browser.close());
  const { page } = await WatchedPage.open(browser, client.transport.url);
  const draw = async (address: string): Promise<void> => {
    await page.goto(address, { waitUntil: 'commit' });
    await page.evaluate(untilDrawn(`[aria-setsize="${listeners}"]`));
  };
  await draw(await signInLink(client));
  const ms = await medianMs(3, () => draw('/'));
  await browser.close();
  return ms;
}
