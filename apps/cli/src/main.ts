#!/usr/bin/env node
import { processIo } from './shell/io';
import { run } from './shell/run';

process.exitCode = await run(process.argv.slice(2), processIo());
