import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type FileFault, fileFault } from './file-fault';

const MAX_MIB = 8;
const MAX_FILES = 20_000;
const MAX_FOLDER_DEPTH = 10;
const CONFIG_NAME = /(?<!\.schema)\.(ya?ml|json)$/i;

const CAUSES: Record<string, string | undefined> = {
  ENOENT: 'There is no such file or folder.',
  EACCES: 'This user may not read it.',
};

export interface Source {
  /** As the user named it. */
  readonly file: string;
  readonly text: string;
}

export interface Surroundings {
  readonly cwd: string;
  readonly stdin: AsyncIterable<string | Buffer>;
}

class Unreadable extends Error {
  constructor(
    message: string,
    readonly fix: string,
  ) {
    super(message);
  }
}

class Loader {
  readonly sources: Source[] = [];
  readonly faults: FileFault[] = [];
  private readonly seen = new Set<string>();
  private bytesLeft = MAX_MIB * 1024 * 1024;

  constructor(private readonly surroundings: Surroundings) {}

  async load(path: string, depth = 0): Promise<void> {
    const [file, whole] = path === '-' ? ['(standard input)', path] : [path, resolve(this.surroundings.cwd, path)];
    if (this.seen.has(whole) || this.bytesLeft < 0 || this.seen.size > MAX_FILES) return;
    try {
      if (this.seen.add(whole).size > MAX_FILES || depth > MAX_FOLDER_DEPTH)
        throw new Unreadable(
          `There are more than ${MAX_FILES} files, or folders more than ${MAX_FOLDER_DEPTH} deep.`,
          'Name a folder that holds only the config.',
        );
      if (path === '-') await this.read(file, this.surroundings.stdin);
      else if (await isFolder(whole)) await this.loadFolder(path, whole, depth);
      else await this.read(file, createReadStream(whole));
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      const fix = error instanceof Unreadable ? error.fix : 'Check the path, and its permissions.';
      this.faults.push(fileFault({ file }, CAUSES[code] ?? message, fix));
    }
  }

  private async loadFolder(path: string, whole: string, depth: number): Promise<void> {
    const names = (await readdir(whole)).filter((name) => !name.startsWith('.') && name !== 'node_modules');
    for (const name of names.sort())
      if (CONFIG_NAME.test(name) || (await isFolder(join(whole, name)))) await this.load(join(path, name), depth + 1);
  }

  private async read(file: string, stream: AsyncIterable<string | Buffer>): Promise<void> {
    const chunks: Buffer[] = [];
    for await (const chunk of stream) {
      chunks.push(Buffer.from(chunk));
      this.bytesLeft -= Buffer.byteLength(chunk);
      if (this.bytesLeft < 0)
        throw new Unreadable(`The config is larger than ${MAX_MIB} MiB.`, 'Apply it in parts, without --prune.');
    }
    try {
      this.sources.push({ file, text: new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)) });
    } catch {
      throw new Unreadable('It is not UTF-8 text.', 'Save it again, with the encoding UTF-8.');
    }
  }
}

const isFolder = async (path: string): Promise<boolean> => (await stat(path)).isDirectory();

/** Each path is a file, a folder of YAML and JSON files at any depth, or `-` for standard input. */
export async function loadSources(
  paths: readonly string[],
  surroundings: Surroundings,
): Promise<{ sources: readonly Source[]; faults: readonly FileFault[] }> {
  const loader = new Loader(surroundings);
  for (const path of paths) await loader.load(path);
  return loader;
}
