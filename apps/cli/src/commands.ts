import type { CommandSpec } from './shell/command';
import { APPLY, DIFF, EXPORT, SCHEMA } from './specs/config';
import { CONSOLE } from './specs/console';
import { IMPORT } from './specs/import';
import { NEW_CONNECTOR } from './specs/new-connector';
import { RUN } from './specs/run';
import { START } from './specs/start';

/** In the order of the help. A spec imports nothing but types, so that help is quick. */
export const COMMANDS: readonly CommandSpec[] = [
  START,
  CONSOLE,
  APPLY,
  DIFF,
  EXPORT,
  SCHEMA,
  IMPORT,
  RUN,
  NEW_CONNECTOR,
];
