import type { CommandSpec } from '../shell/command';

export const RUN: CommandSpec = {
  usage: 'run <app>',
  summary: 'run one app of a cluster',
  json: false,
  notes: `The apps are config-api, cdc-publisher, listener-manager, worker-manager and salesforce-connector.
Settings are environment variables. An app names those that it lacks.`,
  examples: ['millrace run worker-manager'],
  load: async () => (await import('../run-app')).runApp,
};
