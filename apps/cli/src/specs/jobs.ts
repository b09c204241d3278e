import type { CommandSpec } from '../shell/command';

const TIMEOUT = { '--timeout <seconds>': { help: 'how long to wait', upTo: 604_800, default: 86_400 } };
const WAITING = { '--no-wait': 'start the job, and print its id', ...TIMEOUT };
const TABLE = { '-t, --table <table>': { help: 'only this table, or schema.*; may be repeated', repeats: true } };

export const BACKFILL: CommandSpec = {
  usage: 'backfill <listener>',
  summary: 'copy all rows again, or some tables or keys',
  options: {
    ...TABLE,
    '-k, --key <key>': { help: 'only this row: a value, or JSON; may be repeated', repeats: true },
    ...WAITING,
  },
  examples: [
    'millrace backfill shop',
    'millrace backfill shop --table orders --key 17 --key 42',
    `millrace backfill shop --table lines --key '{"order_id": 17, "line": 2}'`,
  ],
  load: async () => (await import('../jobs/actions')).backfill,
};

export const VERIFY: CommandSpec = {
  usage: 'verify <listener>',
  summary: 'compare source and destination row by row',
  options: { ...TABLE, '--repair': 'also mend what differs', ...WAITING },
  notes: 'Exits with 1 if rows differ, and with 5 if a table cannot be compared.',
  examples: ['millrace verify shop', 'millrace verify shop --table orders --repair'],
  load: async () => (await import('../jobs/actions')).verify,
};

export const DEAD_LETTERS: readonly CommandSpec[] = [
  {
    usage: 'dead-letters list <listener>',
    parentSummary: 'list, replay or discard the changes that were set aside',
    isDefault: true,
    summary: 'list them with their reasons and rows, oldest first',
    options: { '-n, --limit <letters>': { help: 'how many to show', upTo: 10_000, default: 20 } },
    examples: ['millrace dead-letters list orders'],
    load: async () => (await import('../jobs/dead-letters')).list,
  },
  {
    usage: 'dead-letters replay <listener> [ids...]',
    summary: 'try them again: all, or those with these ids',
    options: WAITING,
    notes: 'Exits with 1 if one fails again.',
    examples: ['millrace dead-letters replay orders'],
    load: async () => (await import('../jobs/dead-letters')).replay,
  },
  {
    usage: 'dead-letters discard <listener> [ids...]',
    summary: 'delete them for good: all, or those with these ids',
    options: { '-y, --yes': 'do not ask' },
    examples: ['millrace dead-letters discard orders 7 8'],
    load: async () => (await import('../jobs/dead-letters')).discard,
  },
];

export const JOB: CommandSpec = {
  usage: 'job <id>',
  summary: 'follow or cancel a backfill, verify or replay',
  options: { '--cancel': 'end it', ...TIMEOUT },
  notes: 'Exits as the command that began the job would have.',
  examples: ['millrace job 12'],
  load: async () => (await import('../jobs/actions')).job,
};
