import type { CommandSpec } from './shell/command';
import { APPLY, DIFF, EXPORT, SCHEMA } from './specs/config';
import { CONSOLE } from './specs/console';
import { IMPORT } from './specs/import';
import { BACKFILL, DEAD_LETTERS, JOB, VERIFY } from './specs/jobs';
import { CHECK, DISABLE, ENABLE, STATUS, TAIL } from './specs/listeners';
import { NEW_CONNECTOR } from './specs/new-connector';
import { RUN } from './specs/run';
import { START } from './specs/start';
import { SYNC } from './specs/sync';

/** In the order of the help. A spec imports nothing but types, so that help is quick. */
export const COMMANDS: readonly CommandSpec[] = [
  SYNC,
  START,
  CONSOLE,
  APPLY,
  DIFF,
  EXPORT,
  SCHEMA,
  STATUS,
  CHECK,
  ENABLE,
  DISABLE,
  TAIL,
  BACKFILL,
  VERIFY,
  ...DEAD_LETTERS,
  JOB,
  IMPORT,
  RUN,
  NEW_CONNECTOR,
];
