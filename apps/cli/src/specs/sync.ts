import type { CommandSpec } from '../shell/command';

export const SYNC: CommandSpec = {
  usage: 'sync [source] [destination]',
  summary: 'copy from one URL to another and keep it in step, with no config',
  options: {
    '-t, --table <table>': { help: 'a table, or schema.*; may be repeated (default: all that it can)', repeats: true },
    '--filter <filter>': `only the rows that match, such as "status != 'draft'"`,
    '--list': 'list the syncs that this machine remembers',
    '--remove [id]': "drop a sync's slot and forget it, by its id or its URLs; the rows stay",
  },
  notes: `Sources:       postgres://  mongodb://  mongodb+srv://
Destinations:  postgres://  https:// (a webhook)  kafka://host:9092/topic-prefix

It needs no server, and runs until Ctrl-C. Run it again to resume.`,
  examples: [
    'millrace sync postgres://app:secret@db/shop postgres://app:secret@db/warehouse',
    `millrace sync "$SHOP_URL" "$WAREHOUSE_URL" --table orders --filter "status != 'draft'"`,
  ],
  load: async () => (await import('../sync/sync')).sync,
};
