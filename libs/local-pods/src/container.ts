import { randomInt } from 'node:crypto';
import { chownSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OwnedProcess, Watchdog, type Exit } from '@millrace/local-servers';
import type { Image } from './image';
import { run } from './run';

export interface ContainerSpec {
  readonly name: string;
  /** In place of the image's entry point, and of its arguments. */
  readonly command?: readonly string[];
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** From where each is mounted to its files and their text. */
  readonly volumes?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  readonly onOutput?: (text: string) => void;
}

const EVERY_ADDRESS = '0.0.0.0';

/**
 * The image's files, run as a local process with an address of its own in 127/8, which needs Linux. Paths in its command
 * and variables lead to its volumes. Told to listen on every address that it has, it listens on that one.
 */
export class Container {
  readonly address = `127.${randomInt(1, 255)}.${randomInt(256)}.${randomInt(1, 255)}`;
  readonly env: Readonly<Record<string, string>>;
  private readonly mounts: Record<string, string>;
  private readonly command: readonly string[];

  constructor(
    private readonly image: Image,
    private readonly spec: ContainerSpec,
  ) {
    const volumes = Object.entries(spec.volumes ?? {}).map(([path, files]) => [path, this.newVolume(files)] as const);
    this.mounts = { ...image.mounts, ...Object.fromEntries(volumes) };
    const given = Object.entries({ ...image.env, HOSTNAME: this.address, TMPDIR: '/tmp', ...spec.env });
    this.env = Object.fromEntries(
      given.map(([name, text]) => [name, text === EVERY_ADDRESS ? this.address : this.localPath(text)]),
    );
    const args = spec.args ?? (spec.command ? [] : image.cmd);
    this.command = [...(spec.command ?? image.entrypoint), ...args];
  }

  /** Starts its command, which ends with this process. */
  start(): { process: OwnedProcess; stop: (graceMs: number) => Promise<Exit> } {
    const [file, ...args] = this.command.map((word) => this.localPath(word));
    // Process 1 passes this one on, and could not do so with SIGKILL.
    const watchdog = new Watchdog('SIGTERM');
    const { name, onOutput } = this.spec;
    const process = new OwnedProcess({ name, file, args, onOutput, ...this.surroundings() }, watchdog);
    return { process, stop: (graceMs) => process.stop('SIGTERM', graceMs).finally(() => watchdog.close()) };
  }

  /** Runs a command to its end: its own, unless another is given. */
  exec(command = this.command): Promise<string> {
    const words = command.map((word) => this.localPath(word));
    return run(words, this.surroundings());
  }

  private surroundings(): { env: NodeJS.ProcessEnv; cwd: string; uid?: number; gid?: number } {
    return { env: this.env, cwd: this.localPath(this.image.workdir), ...this.image.account };
  }

  private localPath(text: string): string {
    const mount = Object.keys(this.mounts).find((path) => `${text}/`.startsWith(`${path}/`));
    return mount ? this.mounts[mount] + text.slice(mount.length) : text;
  }

  private newVolume(files: Readonly<Record<string, string>>): string {
    const { folder, account } = this.image;
    mkdirSync(join(folder, 'volumes'), { recursive: true });
    const volume = mkdtempSync(join(folder, 'volumes/'));
    chownSync(volume, account.uid ?? -1, account.gid ?? -1);
    for (const [name, text] of Object.entries(files)) writeFileSync(join(volume, name), text);
    return volume;
  }
}
