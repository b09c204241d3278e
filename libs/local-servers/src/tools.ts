import { cacheFolder, logToStderr, type Log } from './cache';
import { unpackFromDebian } from './debian-file';
import { execute, homebrewFolders, onPath, provide, type Program } from './programs';

interface Tool extends Pick<Program, 'conda' | 'apt' | 'dnf' | 'brew'> {
  /** Arguments that make it print its version, and reach nothing. */
  readonly version: readonly string[];
  /** What a copy that will do prints then. */
  readonly accepts?: RegExp;
  /** Packages of Debian, by preference, to take it from without installing them. */
  readonly debs?: readonly string[];
  /** No copy is tried but the one that is installed here. */
  readonly ownCopy?: boolean;
}

/** Keeps a tool from the user's own Kubernetes cluster and Docker engine. */
export const NO_SERVERS = { KUBECONFIG: '/dev/null', DOCKER_HOST: 'unix:///dev/null' };

const TOOLS = {
  helm: { conda: 'kubernetes-helm', dnf: 'helm', brew: 'helm', version: ['version'], accepts: /"v[3-9]\./ },
  'docker-compose': {
    conda: 'docker-compose',
    brew: 'docker-compose',
    version: ['version'],
    accepts: /^Docker Compose/,
  },
  'kube-apiserver': { conda: 'kubernetes-server', version: ['--version'] },
  // A cloud's own may be a wrapper, which asks the user's cluster which version to run.
  kubectl: { conda: 'kubernetes-client', version: ['version', '--client'], ownCopy: true },
  tini: { conda: 'tini', apt: 'tini', dnf: 'tini', version: ['--version'] },
  etcd: { conda: 'etcd', dnf: 'etcd', brew: 'etcd', version: ['--version'] },
  // conda-forge's prometheus lacks it.
  promtool: { debs: ['promtool', 'prometheus'], brew: 'prometheus', version: ['--version'] },
} satisfies Record<string, Tool>;

/** The path of a command-line tool, which is installed first if need be. */
export function findTool(executable: keyof typeof TOOLS, log: Log = logToStderr): Promise<string> {
  const { version, accepts = /\d/, debs, ownCopy, ...packages }: Tool = TOOLS[executable];
  if (debs && !onPath(executable) && onPath('apt-get')) return unpackFromDebian(executable, debs, log);
  const describe = (): Program => ({
    ...packages,
    title: executable,
    executable,
    folders: homebrewFolders(),
    async rank(file) {
      if (ownCopy && !file.startsWith(cacheFolder())) return 0;
      const { stdout, stderr } = await execute(file, [...version], { env: { ...process.env, ...NO_SERVERS } });
      return accepts.test(stdout + stderr) ? 1 : 0;
    },
  });
  return provide(describe, log);
}
