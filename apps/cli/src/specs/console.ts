import type { CommandSpec } from '../shell/command';

export const CONSOLE: CommandSpec = {
  usage: 'console',
  summary: 'print a link that signs you in to the console',
  notes: 'The link works once, within 15 minutes, and gives the browser the role of your token.',
  examples: ['millrace console'],
  load: async () => (await import('../console-link')).printConsoleLink,
};
