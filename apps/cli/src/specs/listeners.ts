import type { CommandSpec } from '../shell/command';

const WAITING = {
  '--no-wait': 'do not wait for the outcome',
  '--timeout <seconds>': { help: 'how long to wait', upTo: 86_400, default: 120 },
};

export const STATUS: CommandSpec = {
  usage: 'status [listeners...]',
  summary: 'show what is wrong, and every listener or the named ones in detail',
  options: { '-w, --watch': 'keep it up to date, until Ctrl-C' },
  notes: 'Exits with 1 if a listener is starting, has failed, has disabled itself or has dead letters.',
  examples: ['millrace status', 'millrace status orders --watch'],
  load: async () => (await import('../listeners/status')).status,
};

export const CHECK: CommandSpec = {
  usage: 'check [connections...]',
  summary: 'try every connection, or the named ones, and give each fix',
  options: { '--for <use>': '"destination", or a source type (default: as its listeners use it)' },
  notes: 'Exits with 1 if a check fails.',
  examples: ['millrace check', 'millrace check warehouse --for destination'],
  load: async () => (await import('../listeners/check')).check,
};

export const ENABLE: CommandSpec = {
  usage: 'enable <listeners...>',
  summary: 'start listeners, and wait until they run',
  options: WAITING,
  notes: 'It also lets a listener go on that waits for an operator. Exits with 5 if one fails.',
  examples: ['millrace enable orders customers'],
  load: async () => (await import('../listeners/switch')).enable,
};

export const DISABLE: CommandSpec = {
  usage: 'disable <listeners...>',
  summary: 'stop listeners, and wait until they write no more',
  options: WAITING,
  notes: 'They keep their positions.',
  examples: ['millrace disable orders'],
  load: async () => (await import('../listeners/switch')).disable,
};

export const TAIL: CommandSpec = {
  usage: 'tail <listener>',
  summary: "follow a listener's changes, with old values beside new",
  options: {
    '--all': 'also show the changes that its filter drops',
    '-n, --limit <changes>': { help: 'end after so many', upTo: 1_000_000_000 },
  },
  notes: 'It begins with the last few changes. With --json, each change is one line.',
  examples: ['millrace tail orders', 'millrace tail orders --json | jq .after'],
  load: async () => (await import('../listeners/tail')).tail,
};
