import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { findChromium } from '@millrace/local-servers';
import type { AxeResults, RunOptions } from 'axe-core';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';

export type { Browser, Locator, Page };
export type PageOptions = BrowserContextOptions;

const ACTION_TIMEOUT_MS = 60_000;
const QUIET_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
const REPORT_VIOLATIONS = `document.addEventListener('securitypolicyviolation', (event) =>
  console.error('The Content-Security-Policy refused ' + event.blockedURI + ' under ' + event.violatedDirective))`;
// A colour in transition would be judged as it is halfway.
const runAxe = (options: RunOptions): string => `Promise.allSettled(
  document.getAnimations().filter((each) => each.effect.getTiming().iterations !== Infinity).map((each) => each.finished)
).then(() => axe.run(${JSON.stringify(options)})).then(({ violations }) => violations)`;
/** The browser logs each answer of 400 or more, although the page asked for it and deals with it. */
const API_REFUSAL = /^Failed to load resource: the server responded with a status of 4\d\d/;

const require = createRequire(import.meta.url);

/** A headless Chromium with a new profile. It ends with this process. */
export async function launchBrowser(): Promise<Browser> {
  // It is slow to load, and most tests have no use for it.
  const { chromium } = require('playwright-core') as typeof import('playwright-core');
  return chromium.launch({ executablePath: await findChromium(), args: QUIET_FLAGS });
}

/** A page with storage of its own, and a record of all that went wrong in it. */
export class WatchedPage {
  private readonly seen: string[] = [];
  private readonly excused: RegExp[] = [];

  private constructor(
    readonly page: Page,
    origin: string,
  ) {
    page.on('pageerror', (error) => this.seen.push(`Uncaught: ${error.stack ?? error.message}`));
    page.on('console', (message) => {
      const { url } = message.location();
      const refused = API_REFUSAL.test(message.text()) && url.startsWith(`${origin}/v1/`);
      if (message.type() === 'error' && !refused) this.seen.push(`Console error: ${message.text()} (${url})`);
    });
    page.on('request', (request) => {
      const url = new URL(request.url());
      if (url.protocol !== 'data:' && url.origin !== origin) this.seen.push(`A request to another origin: ${url.href}`);
    });
  }

  /** Paths given to `page.goto` are under `origin`. */
  static async open(browser: Browser, origin: string, options: PageOptions = {}): Promise<WatchedPage> {
    const context = await browser.newContext({
      baseURL: origin,
      viewport: { width: 1280, height: 860 },
      reducedMotion: 'reduce',
      ...options,
    });
    context.setDefaultTimeout(ACTION_TIMEOUT_MS);
    await context.addInitScript(REPORT_VIOLATIONS);
    return new WatchedPage(await context.newPage(), origin);
  }

  /** Uncaught errors, console errors, breaches of the policy, requests elsewhere, and what `audit` has found. */
  get faults(): string[] {
    return this.seen.filter((fault) => !this.excused.some((pattern) => pattern.test(fault)));
  }

  /** For a fault that the test itself causes, as by cutting the page off from the API. */
  excuse(pattern: RegExp): void {
    this.excused.push(pattern);
  }

  /** Adds the serious and critical faults of accessibility in what the page shows now: by every rule, or by `only`. */
  async audit(only?: string[]): Promise<void> {
    // The policy does not bind what is evaluated from outside.
    if (await this.page.evaluate("typeof axe === 'undefined'"))
      await this.page.evaluate(await readFile(require.resolve('axe-core/axe.min.js'), 'utf8'));
    const script = runAxe({ resultTypes: ['violations'], preload: false, runOnly: only });
    const violations = await this.page.evaluate<AxeResults['violations']>(script);
    for (const { id, impact, nodes } of violations) {
      if (impact === 'serious' || impact === 'critical')
        this.seen.push(...nodes.map(({ html, failureSummary }) => `axe ${id}: ${html}\n${failureSummary}`));
    }
  }

  close(): Promise<void> {
    return this.page.context().close();
  }
}
