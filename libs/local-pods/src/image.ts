import { chmod, rename } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { findTool, Watchdog } from '@millrace/local-servers';
import { playAll, playPacking } from './build-stage';
import { stagesOfDockerfile, textsOf, type Instruction } from './dockerfile';
import { run } from './run';

/** Only root can run a process as another user, and only a Node that this user can reach. */
async function accountOf(user: string): Promise<{ uid?: number; gid?: number }> {
  const [uid, gid] = user.split(':').map(Number);
  try {
    await run([process.execPath, '--version'], { uid, gid, cwd: '/' });
    return { uid, gid };
  } catch {
    return {};
  }
}

/** What deploy/Dockerfile puts over its base image, in a temporary folder. This machine stands for the base image. */
export class Image {
  readonly entrypoint: string[];
  readonly cmd: string[];
  readonly workdir: string;
  readonly env: Record<string, string>;

  private constructor(
    stage: readonly Instruction[],
    tini: string,
    /** For containers' own files too. */
    readonly folder: string,
    /** From each of the image's folders to where it is. */
    readonly mounts: Readonly<Record<string, string>>,
    readonly account: { uid?: number; gid?: number },
    private readonly watchdog: Watchdog,
  ) {
    [this.entrypoint, this.cmd] = ['ENTRYPOINT', 'CMD'].map((verb) => JSON.parse(textsOf(stage, verb)[0]) as string[]);
    [this.workdir] = textsOf(stage, 'WORKDIR');
    const basePath = [dirname(process.execPath), dirname(tini), '/usr/bin', '/bin'].join(delimiter);
    const pairs = textsOf(stage, 'ENV').flatMap((text) => text.split(' '));
    this.env = Object.fromEntries(pairs.map((pair) => pair.replace('$PATH', basePath).split('=') as [string, string]));
  }

  static async build({ fromSources = false } = {}): Promise<Image> {
    const [build, final] = stagesOfDockerfile();
    const tini = await findTool('tini');
    const { folder, watchdog } = Watchdog.withTempFolder('image');
    try {
      await chmod(folder, 0o755);
      await (fromSources ? playAll : playPacking)(build, join(folder, 'build'));
      const mounts: Record<string, string> = {};
      for (const [, from, to] of textsOf(final, 'COPY').map((text) => text.split(' '))) {
        mounts[to] = join(folder, to);
        await rename(join(folder, 'build', from), mounts[to]);
      }
      // Linked files keep the modes that they have in the repository.
      const account = fromSources ? await accountOf(textsOf(final, 'USER')[0]) : {};
      return new Image(final, tini, folder, mounts, account, watchdog);
    } catch (error) {
      await watchdog.close();
      throw error;
    }
  }

  remove(): Promise<void> {
    return this.watchdog.close();
  }
}
