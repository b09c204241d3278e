import { logToStderr, type Log } from './cache';
import { execute, homebrewFolders, provide, type Program } from './programs';

interface Tool extends Pick<Program, 'conda' | 'apt' | 'dnf' | 'brew'> {
  /** Arguments that make it print its version, and reach nothing. */
  readonly version: readonly string[];
  /** What a copy that will do prints then. */
  readonly accepts?: RegExp;
}

const TOOLS = {
  helm: { conda: 'kubernetes-helm', dnf: 'helm', brew: 'helm', version: ['version'], accepts: /"v[3-9]\./ },
  'docker-compose': { conda: 'docker-compose', brew: 'docker-compose', version: ['version'], accepts: /n v?[2-9]\./ },
  'kube-apiserver': { conda: 'kubernetes-server', version: ['--version'] },
  etcd: { conda: 'etcd', dnf: 'etcd', brew: 'etcd', version: ['--version'] },
  promtool: { conda: 'prometheus', brew: 'prometheus', version: ['--version'] },
} satisfies Record<string, Tool>;

/** The path of a command-line tool, which is installed first if need be. */
export function findTool(executable: keyof typeof TOOLS, log: Log = logToStderr): Promise<string> {
  const { version, accepts = /\d/, ...packages }: Tool = TOOLS[executable];
  const describe = (): Program => ({
    ...packages,
    title: executable,
    executable,
    folders: homebrewFolders(),
    async rank(file) {
      const { stdout, stderr } = await execute(file, [...version]);
      return accepts.test(stdout + stderr) ? 1 : 0;
    },
  });
  return provide(describe, log);
}
