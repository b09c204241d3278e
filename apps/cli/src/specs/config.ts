import type { CommandSpec } from '../shell/command';

const OPTIONS = {
  '-f, --file <path>': {
    help: 'a YAML or JSON config, a folder of them, or - for standard input; may be repeated',
    repeats: true,
    required: true,
  },
  '--prune': 'also delete whatever the files do not have',
  '--keep-stopped': 'restart no listener that was disabled, and no sync that was paused',
};

export const APPLY: CommandSpec = {
  usage: 'apply',
  summary: 'make the config match a file, all or nothing',
  options: { ...OPTIONS, '-y, --yes': 'do not ask first' },
  notes: 'It shows its plan, and asks. ${VAR} and ${VAR:-default} in a file read the environment.',
  examples: ['millrace apply -f millrace.yaml', 'millrace apply -f config/ --prune --yes'],
  load: async () => (await import('../config/apply')).apply,
};

export const DIFF: CommandSpec = {
  usage: 'diff',
  summary: 'check a config file, and show what applying it would change',
  options: OPTIONS,
  notes: 'It changes nothing. The exit code is 0 if nothing differs, 1 if something does, and 2 or more on an error.',
  examples: ['millrace diff -f millrace.yaml --prune'],
  load: async () => (await import('../config/apply')).diff,
};

export const EXPORT: CommandSpec = {
  usage: 'export',
  summary: 'print the config as a file, without its secrets',
  options: { '--variables': 'write a ${VARIABLE} in the place of each secret, for another install' },
  examples: ['millrace export > millrace.yaml'],
  load: async () => (await import('../config/export')).exportFile,
};

export const SCHEMA: CommandSpec = {
  usage: 'schema',
  summary: 'print the JSON Schema of a config file, for completion in an editor',
  options: { '--offline': 'ask no API, and so know the built-in connectors alone' },
  examples: ['millrace schema > millrace.schema.json'],
  load: async () => (await import('../config/export')).printSchema,
};
