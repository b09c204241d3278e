import type { CommandSpec } from '../shell/command';

export const NEW_CONNECTOR: CommandSpec = {
  usage: 'new connector <name>',
  parentSummary: 'write the start of a project',
  summary: 'write a connector app that works, with its tests',
  options: {
    '--source': 'a source: Millrace reads from it',
    '--destination': 'a destination: Millrace writes to it',
  },
  json: false,
  examples: ['millrace new connector acme-crm --source'],
  load: async () => (await import('../new-connector')).newConnector,
};
