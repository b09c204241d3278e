import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile, type FileHandle } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf, MillraceError } from '@millrace/contracts';
import { lockFile } from '@millrace/local-servers/file-lock';
import type { Io } from '../shell/io';

/** Longer than another command holds a lock just to see whether it is free. */
const LOCK_WAIT_MS = 500;

/** What can be told of a sync without starting its store. */
export interface Label {
  readonly source: string;
  readonly destination: string;
}

const rootOf = ({ env, cwd }: Io): string =>
  resolve(cwd, env.XDG_STATE_HOME || join(env.HOME || homedir(), '.local/state'), 'millrace/syncs');

/** A sync's data folder, which does not depend on where the command is run. */
export class SyncFolder {
  readonly path: string;
  readonly tokenPath: string;
  private readonly labelPath: string;

  constructor(
    io: Io,
    readonly id: string,
  ) {
    this.path = join(rootOf(io), id);
    this.tokenPath = join(this.path, 'admin-token');
    this.labelPath = join(this.path, 'sync.json');
  }

  /** Those that have a label. */
  static async all(io: Io): Promise<SyncFolder[]> {
    const ids = existsSync(rootOf(io)) ? await readdir(rootOf(io)) : [];
    return ids.map((id) => new SyncFolder(io, id)).filter((folder) => folder.isLabelled);
  }

  /** A sync is labelled before it makes anything on a server. */
  get isLabelled(): boolean {
    return existsSync(this.labelPath);
  }

  get removal(): string {
    return `millrace sync --remove ${this.id}`;
  }

  async label(label: Label): Promise<void> {
    await writeFile(`${this.labelPath}.new`, JSON.stringify(label), { flush: true });
    await rename(`${this.labelPath}.new`, this.labelPath);
  }

  async describe(): Promise<Label & { id: string; running: boolean; folder: string }> {
    const { source, destination } = JSON.parse(await readFile(this.labelPath, 'utf8')) as Label;
    const lock = await lockFile(this.path, 0);
    await lock?.close();
    return { id: this.id, source, destination, running: !lock, folder: this.path };
  }

  async claim(): Promise<FileHandle> {
    await mkdir(this.path, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
      throw new MillraceError('DATA_DIR_UNUSABLE', `The sync has nowhere to keep its position: ${messageOf(error)}`, {
        fix: 'Set XDG_STATE_HOME to a folder that you can write to.',
      });
    });
    const lock = await lockFile(this.path, LOCK_WAIT_MS);
    if (lock) return lock;
    throw new MillraceError('DATA_DIR_IN_USE', 'The sync between these two is running already, in another process.', {
      fix: 'Stop that one first, with Ctrl-C. One command takes any number of tables: repeat --table.',
    });
  }

  delete(): Promise<void> {
    return rm(this.path, { recursive: true, force: true });
  }
}
