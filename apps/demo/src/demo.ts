import { signInLink } from '@millrace/api-client';
import { MillraceError, describeProblem, messageOf } from '@millrace/contracts';
import { mirrorTables } from '@millrace/testing';
import { listenerName, tradeAndCheck } from './live-check';
import { say } from './screen';
import { TABLES, openSample } from './shop';
import type { Deployment, Keep } from './topologies';
import { welcome } from './welcome';

export type Show = (deployment: Deployment, signal: AbortSignal, keep: Keep) => Promise<void>;

async function showSample(deployment: Deployment, signal: AbortSignal): Promise<void> {
  const { api } = deployment.product;
  const sample = await openSample(deployment.sampleServerUrl);
  say('Copying the sample shop to its warehouse...');
  const mirror = {
    source: { name: 'sample-shop', url: sample.shop.url },
    target: { name: 'sample-warehouse', url: sample.warehouse.url },
    tables: Object.fromEntries(TABLES.map((table) => [listenerName(table), `public.${table}`])),
    // The warehouse holds nothing else, so a listener that is made again may clear out what its predecessor left.
    sync: { sweep: true },
  };
  // A user's own listeners must run even if the sample was broken by hand.
  await mirrorTables(api, mirror, { signal }).catch((error: unknown) => {
    signal.throwIfAborted();
    say(`The sample does not sync: ${messageOf(error)}`);
  });
  say(welcome(deployment, sample, await signInLink(api.typed)));
  await tradeAndCheck(sample, api, signal);
}

/** Runs until a signal comes, an app ends or the show is over, then stops all that it started. Gives the exit code. */
export async function runDemo(deploy: (keep: Keep) => Promise<Deployment>, show: Show = showSample): Promise<number> {
  const started: { stop(): Promise<unknown> }[] = [];
  const keep: Keep = (running) => (started.unshift(running), running);
  const stopping = new AbortController();
  let exitCode = 0;
  const fail = (message: string): void => {
    if (stopping.signal.aborted) return;
    say(message);
    exitCode = 1;
    stopping.abort();
  };
  try {
    // Until the product runs there is nothing to drain: a signal ends this process, and its children end with it.
    const deployment = await deploy(keep);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());
    for (const { app, exited } of deployment.product.processes) {
      void exited.then(({ code, signal }) => fail(`The app ${app} ended by itself (${signal ?? `code ${code}`}).`));
    }
    await show(deployment, stopping.signal, keep);
  } catch (error) {
    fail(error instanceof MillraceError ? describeProblem(error) : messageOf(error));
  }
  stopping.abort();
  if (exitCode === 0) say('\nStopping...');
  for (const running of started) await running.stop();
  return exitCode;
}
