import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '@millrace/contracts';
import { ROUTES, type Route } from '@millrace/testing';
import { InvalidArgumentError, Option, program } from 'commander';
import { AppLog } from './app-log';
import { appsThatAcknowledgeEarly } from './early-acknowledgement';
import { describeStorm, summarize } from './report';
import { EXTRAS, type Extra } from './scenario';
import { SCENARIOS } from './scenarios';
import { Stage } from './stage';
import { Trial, type Outcome } from './trial';

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It takes whole numbers from 1.');
  return Number(text);
}

const options = program
  .name('npm run chaos --')
  .description(
    'Breaks the apps, their servers and the connections between them under load, and checks that nothing is lost.',
  )
  .option(
    '--seeds <numbers>',
    'with commas between',
    (list) => [...new Set(list.split(',').map(wholeNumber))],
    [1, 2, 3, 4, 5],
  )
  .option('--faults <count>', 'in all, shared among the seeds and routes', wholeNumber, 500)
  .addOption(new Option('--route <route>', 'only this one, and not both side by side').choices(ROUTES))
  .addOption(
    new Option('--only <scenarios...>', 'only these sources and destinations').choices(
      SCENARIOS.map(({ name }) => name),
    ),
  )
  .addOption(new Option('--without <parts...>', 'leave these out of the workload').choices(EXTRAS).default([]))
  .option('--acknowledge-early', 'run apps that acknowledge before they write, to see them caught')
  .option('--hold', 'after a failure, keep the servers and apps running until Ctrl-C')
  .parse()
  .opts<{
    seeds: number[];
    faults: number;
    route?: Route;
    only?: string[];
    without: Extra[];
    acknowledgeEarly?: true;
    hold?: true;
  }>();

if (process.platform !== 'linux') program.error("It finds a server's processes in /proc: run it on Linux.");
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

const routes = options.route ? [options.route] : ROUTES;
const scenarios = SCENARIOS.filter(({ name }) => options.only?.includes(name) ?? true);
const faults = Math.ceil(options.faults / routes.length / options.seeds.length);
const builtApps = options.acknowledgeEarly && (await appsThatAcknowledgeEarly());
const logs = mkdtempSync(join(tmpdir(), 'millrace-chaos-'));

async function runTrial(route: Route, seed: number): Promise<Outcome> {
  const say = (text: string): void => console.log(`${route}, seed ${seed}: ${text}`);
  const [stage, log] = [new Stage(route), new AppLog(join(logs, `${route}-${seed}.log`))];
  const plan = { seed, faults, scenarios, without: options.without };
  const outcome = await stage
    .open({ builtApps, onOutput: log.append })
    .then(() => new Trial(stage, plan, log, (weathered) => say(describeStorm(weathered))).run())
    .catch((error: unknown) => ({ storms: [], counts: {}, failures: [messageOf(error)] }));
  const hasFailed = outcome.failures.length > 0;
  say(hasFailed ? ['FAILED', ...outcome.failures, `The apps' log is ${log.path}`].join('\n- ') : 'passed.');
  if (hasFailed && options.hold && stage.product) {
    const { source, target, product } = stage;
    say(
      `held. Source ${source.database.url}, destination ${target.database.url}, API ${product.url}, token ${product.token}`,
    );
    await new Promise(() => undefined);
  }
  await stage.close();
  return outcome;
}

const outcomes: Outcome[] = [];
await Promise.all(
  routes.map(async (route) => {
    for (const seed of options.seeds) outcomes.push(await runTrial(route, seed));
  }),
);
console.log(`\n${summarize(outcomes, performance.now())}`);
if (outcomes.some(({ failures }) => failures.length > 0)) process.exitCode = 1;
else rmSync(logs, { recursive: true });
