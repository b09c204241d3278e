import type { CommandSpec } from '../shell/command';

export const START: CommandSpec = {
  usage: 'start',
  summary: 'run the API and every listener in this one process, without Kafka or Redis',
  options: {
    '-f, --file <path>': { help: 'first apply this config file or folder; may be repeated', repeats: true },
    '--connector <app...>': 'also run these connector apps: salesforce, or the path of one of your own',
  },
  json: false,
  notes: `Settings are environment variables. The main ones, with their defaults:
  MILLRACE_HOST          127.0.0.1
  MILLRACE_PORT          8420
  MILLRACE_DATA_DIR      .millrace
  MILLRACE_DATABASE_URL  a private PostgreSQL server in the data folder
  MILLRACE_ADMIN_TOKEN   generated, and kept in the data folder as admin-token
  MILLRACE_CONNECTORS    none; like --connector, with commas between`,
  examples: ['millrace start', 'millrace start -f millrace.yaml'],
  load: async () => (await import('../standalone')).start,
};
