#!/usr/bin/env node
import { processIo } from './shell/io';
import { run } from './shell/run';

const exitCode = await run(process.argv.slice(2), processIo());
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))),
);
// Idle connections would keep the process for a while.
process.exit(exitCode);
