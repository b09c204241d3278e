import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { installOnce, runInstaller, type Log } from './cache';

// With lists of its own, apt needs no root. `$1` is the program, and the rest are the packages to try.
const UNPACK = `
  program=$1; shift
  apt() { apt-get -qq -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD/lists" -o Acquire::Retries=3 "$@"; }
  apt update
  for package; do apt download "$package" && break; done
  dpkg-deb --fsys-tarfile ./*.deb | tar -x "./usr/bin/$program" && rm -rf lists ./*.deb`;

/** Takes one program out of the first of the packages that exists. Installing that would also start its server. */
export async function unpackFromDebian(program: string, packages: readonly string[], log: Log): Promise<string> {
  const home = await installOnce(program, async (folder) => {
    log(`Unpacking ${program} from the system's packages into ${folder}...`);
    await mkdir(join(folder, 'lists/partial'), { recursive: true });
    await runInstaller({ name: 'apt-get', file: 'sh', args: ['-c', UNPACK, 'sh', program, ...packages], cwd: folder });
  });
  return join(home, 'usr/bin', program);
}
