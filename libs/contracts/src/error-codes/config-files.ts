import type { ErrorTable } from './entry';

export const CONFIG_FILE_CODES = {
  PLAN_CHANGED: {
    cause: 'The stored config changed between a plan and its apply, which would now do something else.',
    action: 'refuse',
    fix: 'Plan again, and read the new plan before you apply it.',
  },
  CONFIG_FILE_INVALID: {
    cause: 'A config file cannot be read, is not YAML or JSON, repeats a name, or needs a variable that is not set.',
    action: 'refuse',
    fix: 'Correct the lines that are named, and run the command again.',
  },
} satisfies ErrorTable;
