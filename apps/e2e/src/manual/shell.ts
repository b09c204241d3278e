import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OwnedProcess, Watchdog } from '@millrace/local-servers';
import { OUTSIDE_ENV } from '../connectors/apps/installed';

const DEADLINE_MS = 10 * 60_000;

/** A reader's terminal, in an empty folder. Variables, functions and the working folder last from one block to the next. */
export class Shell {
  readonly folder: string;
  private readonly home: ReturnType<typeof Watchdog.withTempFolder>;
  private readonly state: string;
  private readonly started: OwnedProcess[] = [];
  private readonly watchdogs: Watchdog[] = [];

  /** `programs` are folders to put first on `PATH`. */
  constructor(
    private readonly env: Record<string, string | undefined> = {},
    private readonly programs: string[] = [],
  ) {
    this.home = Watchdog.withTempFolder('manual');
    this.folder = this.home.folder;
    this.state = join(this.folder, '.shell-state');
  }

  /** Gives what it printed. */
  async run(script: string, exits = 0) {
    const child = this.spawn(`trap '{ export -p; declare -f; echo "cd $PWD"; } > ${this.state}' EXIT\n${script}`);
    const timer = setTimeout(() => child.kill('SIGKILL'), DEADLINE_MS);
    const { code } = await child.exited.finally(() => clearTimeout(timer));
    if (code !== exits) throw new Error(`This ended with ${code}, and not ${exits}:\n${script}\n${child.output}`);
    return child.output;
  }

  /** Its last command takes the shell's place, and so gets the signals. */
  start(script: string) {
    const lines = script.replaceAll('\\\n', '').trim().split('\n');
    return this.spawn([...lines.slice(0, -1), `exec env ${lines.at(-1)}`].join('\n'));
  }

  async variable(name: string) {
    return this.run(`printf %s "\${${name}:-}"`);
  }

  read(path: string) {
    return readFileSync(join(this.folder, path), 'utf8');
  }

  async close() {
    await Promise.all(this.started.map((child) => child.running && child.stop('SIGINT')));
    await Promise.all([this.home.watchdog, ...this.watchdogs].map((watchdog) => watchdog.close()));
  }

  private spawn(script: string) {
    const prelude = `[ ! -f ${this.state} ] || source ${this.state}; set -e -o pipefail`;
    const env = {
      ...OUTSIDE_ENV,
      PATH: [...this.programs, process.env.PATH].join(':'),
      no_proxy: '127.0.0.1',
      XDG_STATE_HOME: join(this.folder, '.state'),
      ...this.env,
    };
    const watchdog = new Watchdog();
    const child = new OwnedProcess(
      { name: script, file: 'bash', args: ['-c', `${prelude}\n${script}`], cwd: this.folder, env },
      watchdog,
    );
    this.watchdogs.push(watchdog);
    this.started.push(child);
    return child;
  }
}
