import type { CommandSpec } from '../shell/command';

export const IMPORT: CommandSpec = {
  usage: 'import <files...>',
  summary: "turn Debezium's connectors or Cinchy's listeners into a config file",
  options: {
    '-o, --output <file>': 'write this new file, in place of standard output',
    '--adopt': "take over each Debezium connector's slot and publication",
  },
  notes: `It reads a connector's JSON or properties, a Connect worker's properties, and a Listener Config table saved as CSV.
It lists each setting that it cannot carry over, and exits with 1 if any of them must be settled before you apply.`,
  examples: ['millrace import connector.json -o millrace.yaml', 'millrace import listeners.csv > millrace.yaml'],
  load: async () => (await import('../import')).importConfigs,
};
