import { test } from '@jest/globals';
import { pollingDefinition } from '@millrace/connector-polling';
import { createDatabase, createMysqlDatabase, testMariaDb, testPostgres, waitFor } from '@millrace/testing';
import { readValues } from '@millrace/values';

/** Long enough to install the server first. */
export const TIMEOUT_MS = 20 * 60_000;

/** What differs in the tests' own SQL. */
export const POSTGRES = {
  name: 'PostgreSQL',
  type: 'postgres',
  create: async () => createDatabase((await testPostgres()).url),
  serial: 'serial',
  zoned: 'timestamptz',
  zoneless: 'timestamp',
  now: 'now()',
  quoted: (name: string) => `"${name}"`,
  numbers: (count: number) => `generate_series(1, ${count}) as n`,
};

const DIGITS = `(${[...'0123456789'].map((digit) => `select ${digit} as d`).join(' union all ')})`;

export const MYSQL: Kind = {
  name: 'MariaDB',
  type: 'mysql',
  create: async () => createMysqlDatabase((await testMariaDb()).url),
  serial: 'int auto_increment',
  zoned: 'timestamp(6)',
  zoneless: 'datetime(6)',
  now: 'now(6)',
  quoted: (name) => `\`${name}\``,
  numbers(count) {
    const places = [...String(count - 1)].map((_, place) => place);
    const number = `1 + ${places.map((place) => `p${place}.d * ${10 ** place}`).join(' + ')}`;
    return `(select ${number} as n from ${places.map((place) => `${DIGITS} p${place}`)} where ${number} <= ${count}) numbers`;
  },
};

export type Kind = Omit<typeof POSTGRES, 'create'> & { create(): Promise<any> };
export const KINDS: Kind[] = [POSTGRES, MYSQL];

/** A listener's feed, driven a poll at a time. */
export class Polled {
  /** Each as its values, with spaces between. */
  readonly arrived: string[] = [];
  readonly ids: string[] = [];
  readonly warnings: Record<string, string | null> = {};
  cursor: any = { place: null, sent: [], polledAtMs: 0 };
  feed: any;
  private batches: AsyncIterator<any> | undefined;

  constructor(
    public url: string,
    private readonly topic: any,
    private readonly sync: object = {},
  ) {}

  /** As after a crash: nothing is kept but the cursor's JSON. */
  async restart() {
    await this.feed?.close();
    [this.batches, this.cursor] = [undefined, JSON.parse(JSON.stringify(this.cursor))];
    this.feed = await pollingDefinition.connect({
      connection: { url: this.url },
      topic: { delay: 0, ...this.topic },
      sync: { mode: 'mirror', ...this.sync },
      signal: new AbortController().signal,
      warn: (subject, warning) => (this.warnings[subject] = warning as string),
      expiresOn: () => undefined,
    });
    return this;
  }

  async toHead() {
    this.cursor = await this.feed.head();
    return this;
  }

  async batch(): Promise<string[]> {
    this.batches ??= this.feed.read(this.cursor);
    const { events, cursor } = (await this.batches.next()).value;
    const rows = events.map(({ after }) => readValues(after).map(String).join(' '));
    this.arrived.push(...rows);
    this.ids.push(...events.map(({ id }) => id));
    this.cursor = cursor;
    return rows;
  }

  async poll() {
    const before = this.arrived.length;
    while ((await this.batch()).length > 0);
    return this.arrived.slice(before);
  }

  /** Others on the server may hold the cursor back for a while. */
  async pollUntil(what: string, condition: () => unknown) {
    await waitFor(what, () => this.poll().then(condition), { timeoutMs: 120_000 });
  }

  async copy() {
    const rows = [];
    for (let page = { next: null, rows: null }; !page.rows || page.next; rows.push(...page.rows))
      page = await this.feed.rows.page(page.next);
    return rows.map((row) => readValues(row));
  }
}

type Open = (cursorConfiguration: object, topic?: object, sync?: object) => Promise<Polled>;

/** A case with a database of its own. */
export function polledTest(kind: Kind, name: string, run: (database: any, open: Open) => Promise<void>) {
  test(
    name,
    async () => {
      const [database, opened] = [await kind.create(), [] as Polled[]];
      const open: Open = (cursorConfiguration, topic, sync) => {
        const configuration = { fromClause: 't', cursorColumn: 'at', columns: ['id', 'v'], ...cursorConfiguration };
        opened.push(new Polled(database.url, { cursorConfiguration: configuration, ...topic }, sync));
        return opened.at(-1).restart();
      };
      try {
        await run(database, open);
      } finally {
        for (const { feed } of opened) await feed?.close();
        await database.drop();
      }
    },
    TIMEOUT_MS,
  );
}

export const stampedTable = ({ serial, zoned, now }: Kind, name = 't') =>
  `create table ${name} (id ${serial} primary key, v text, at ${zoned} not null default ${now}); create index ${name}_at on ${name} (at, id);`;
