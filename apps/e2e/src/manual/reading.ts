import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect } from '@jest/globals';
import { freePort } from '@millrace/local-servers';
import { ApiClient, blockOf, blocksOf, textOfPage, type Block } from '@millrace/testing';
import { eventually } from '../support/eventually';
import { withOwnAddresses } from './addresses';
import { isRunHere } from './blocks';
import { GIVENS, givensOf } from './givens';
import { Shell } from './shell';
import type { Stage } from './stage';
import { World } from './world';

const KEEP_BUSY = 'update orders set total = total + 1, updated_at = now() where id = 1';

/** One page, followed from top to bottom. */
export class Reading {
  private readonly world = new World();
  private readonly began = new Date();
  private api: ApiClient;
  private shell: Shell;
  private output = '';

  private constructor(private readonly stage: Stage) {
    this.api = stage.product.api;
  }

  static async follow(stage: Stage, page: string) {
    const reading = new Reading(stage);
    try {
      await reading.follow(page);
    } finally {
      await reading.shell?.close();
      await stage.clear().finally(() => reading.world.close());
    }
  }

  private async follow(page: string) {
    const { world, stage } = this;
    const written = blocksOf(page).filter(isRunHere);
    await world.open(stage.postgres.url, written.map(({ code }) => code).join());
    // A page that starts a Millrace of its own knows of no other.
    const ownPort = written.some(({ options }) => options.then) ? await freePort() : undefined;
    const url = ownPort ? `http://127.0.0.1:${ownPort}` : this.api.url;
    world.addresses.push([/http:\/\/127\.0\.0\.1:8420/g, url]);
    const own = (text: string) => withOwnAddresses(text, world.addresses);
    const blocks = written.map((block) => ({ ...block, code: block.options.like ? block.code : own(block.code) }));

    this.shell = new Shell(
      {
        SHOP_URL: own('postgres://app:secret@db/shop'),
        WAREHOUSE_URL: own('postgres://app:secret@db/warehouse'),
        MILLRACE_PORT: String(ownPort ?? 0),
        ...(!ownPort && { MILLRACE_URL: url, MILLRACE_TOKEN: this.api.token }),
      },
      stage.programs,
    );
    await this.shell.run(blockOf('docs/api.md', 'api'));
    for (const name of givensOf(textOfPage(page))) await GIVENS[name](world, this.api);
    await this.settle('what the page is given');
    for (const block of blocks) {
      await this.run(block);
      if (block.options.then) this.api = new ApiClient(url, this.shell.read('.millrace/admin-token').trim());
      await this.settle(block.code);
    }
  }

  private async run({ code, options }: Block) {
    const { world, shell, api } = this;
    if (options.file) {
      const path = join(shell.folder, options.file);
      await mkdir(dirname(path), { recursive: true });
      return writeFile(path, code);
    }
    if (options.on === 'mongo')
      return new Function('db', `return ${code}`)({ runCommand: (command) => world.mongo.db.command(command) });
    if (options.on === 'mysql') return world.mysql.query(`use shop; ${code}`);
    if (options.on) return world[options.on].query(code);
    if (options.put) return api.put(`/v1/${options.put}`, code);
    if (options.patch) return api.patch(`/v1/${options.patch}`, code);
    if (options.like) return this.expectLike(code, options.like);
    if (options.until) return this.runUntil(code, options.until, !!options.then);
    this.output = await shell.run(code, Number(options.exits ?? 0));
  }

  private async runUntil(code: string, text: string, runsOn: boolean) {
    const child = this.shell.start(code);
    await child.ready(async () => {
      if (!child.output.includes(text)) await this.world.shop.query(KEEP_BUSY);
      child.expectOutput(text);
    });
    if (runsOn) return;
    process.kill(-child.pid, 'SIGINT');
    await child.exited;
    this.output = child.output;
  }

  /** By the keys of the sample, or of a webhook's event. */
  private expectLike(sample: string, what: string) {
    const parsed = JSON.parse(sample);
    const keys = Object.keys(parsed.events?.[0] ?? parsed);
    const real = () => (what === 'request' ? this.world.web.requests.map(({ body }) => body).join() : this.output);
    return eventually(`the ${what} to be like the sample`, async () =>
      expect(keys.filter((key) => !real().includes(`"${key}":`))).toEqual([]),
    );
  }

  private async settle(after: string) {
    const list = async (what: string) => (await this.api.get<any>(`/v1/${what}`)).items;
    const isUnwell = ({ status, state, copy, code, deadLetters }) =>
      code || deadLetters > 0 || (status === 'Enabled' && (state !== 'Running' || (copy && copy.state !== 'Done')));
    await eventually(`every listener to run and every job to succeed, after:\n${after}\n`, async () => {
      expect((await list('listeners')).filter(isUnwell)).toEqual([]);
      expect(
        (await list('jobs')).filter((job) => new Date(job.createdAt) >= this.began && job.state !== 'Succeeded'),
      ).toEqual([]);
    });
  }
}
