import { Argument, program } from 'commander';
import { runDemo } from './demo';
import { say } from './screen';
import { screenshotTo } from './screenshot';
import { TOPOLOGIES } from './topologies';

await program
  .name('demo')
  .description('Runs Millrace on local servers, and keeps a sample shop and its warehouse in step.')
  .addArgument(new Argument('<topology>').choices(Object.keys(TOPOLOGIES)))
  .option('--screenshot <file>', "save a picture of the console's overview, and stop; for the cluster")
  .action(async (topology: keyof typeof TOPOLOGIES, { screenshot }: { screenshot?: string }) => {
    if (screenshot && topology !== 'cluster') program.error('The picture shows topics, so it needs the cluster.');
    say(`Starting Millrace (${topology})...`);
    process.exit(await runDemo(TOPOLOGIES[topology], screenshot ? screenshotTo(screenshot) : undefined));
  })
  .parseAsync();
