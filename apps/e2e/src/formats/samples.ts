import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FrameAssembler } from '@millrace/frames';
import { readValues } from '@millrace/values';

const SAMPLES_FOLDER = 'apps/e2e/src/formats/samples';

/** All that one install had stored when it was stopped. */
export class Sample {
  constructor(readonly number: number) {}

  /** Of its topics and slots. */
  get namespace() {
    return `sample${this.number}`;
  }

  path(...names: string[]) {
    return join(SAMPLES_FOLDER, String(this.number), ...names);
  }

  text(...names: string[]) {
    return readFileSync(this.path(...names), 'utf8');
  }

  json(name: string) {
    return JSON.parse(this.text(name));
  }
}

/** The oldest first. */
export const SAMPLES = (existsSync(SAMPLES_FOLDER) ? readdirSync(SAMPLES_FOLDER) : [])
  .map((name) => new Sample(Number(name)))
  .filter(({ number }) => number > 0)
  .sort((a, b) => a.number - b.number);

/** A sample's frames are small enough for one record each. */
export const frameOf = (base64: string) => new FrameAssembler(0).add(Buffer.from(base64, 'base64'));

export function spellFrame(base64: string) {
  const { after, through, changes } = frameOf(base64);
  const spelled = changes.map(({ op, table, before, after }) =>
    [op, table.name, ...[before, after].map((row) => JSON.stringify(row && readValues(row)))].join(' '),
  );
  return [`(${after}, ${through}]`, ...spelled];
}

/** These depend on the time, or on which processes run, and not on what is stored. */
const OF_THE_MOMENT = [
  ...['state', 'stopping', 'message', 'code', 'problem', 'warnings', 'behindMs', 'subscriptionExpiresOn'],
  ...['threads', 'starved', 'lag'],
];

export function lasting(answers) {
  for (const item of [...answers.topics, ...answers.listeners]) for (const key of OF_THE_MOMENT) delete item[key];
  return answers;
}

/** What the API shows of a store. */
export async function readAnswers(api) {
  const answers = {};
  for (const path of ['connections', 'syncs', 'topics', 'listeners', 'tokens', 'jobs', 'changes?limit=100'])
    answers[path] = (await api.get(`/v1/${path}`)).items;
  answers['dead-letters'] = (await api.get('/v1/listeners/orders/dead-letters')).items;
  return lasting(answers);
}
