import type { ReplayTally } from '@millrace/api-client';
import type { HeldLetter, JobOrder, Json, LetterPage, Problem } from '@millrace/contracts';
import type { ListenerJob } from './listener-job';
import { tablesOf, type ListenerTables } from './listener-tables';
import { heldBackIn } from './reach';
import { isDelete, remedyOf, requestsFor, rowsOf, type Remedy } from './remedy';

const LARGEST_ID = '9223372036854775807';
const DELETE_HELD_BACK: Problem = {
  code: 'ROW_REJECTED',
  message: "The replay may have left the row in place, because the listener's sweeps are held back.",
  fix: "Do as the listener's warnings say, and replay again; or delete the row there, and discard the dead letter.",
};

type Case = HeldLetter & { readonly remedy: Remedy };

/** Each round removes or renews its letters, and saves the tally with that, so a crash costs no more than a round. */
export async function replayLetters(
  job: ListenerJob,
  { letters: choice, count }: Extract<JobOrder, { kind: 'replay' }>,
  saved: Json,
): Promise<Json> {
  let tally = (saved as ReplayTally | null) ?? {
    letters: count,
    replayed: 0,
    filteredOut: 0,
    failedAgain: 0,
    heldBack: [],
  };
  for (;;) {
    const page = await job.calls.letters(choice, '0');
    if (page.letters.length === 0) return tally;
    tally = await replayRound(job, page, choice.upTo, tally);
  }
}

async function replayRound(
  job: ListenerJob,
  { letters, newest }: LetterPage,
  upTo: string,
  before: ReplayTally,
): Promise<ReplayTally> {
  const tables = await tablesOf(job.environment, job.spec);
  const cases = letters.map((letter): Case => ({ ...letter, remedy: remedyOf(letter, tables) }));
  const isSent = ({ request, remedy }: Case): boolean => request !== null || rowsOf(remedy).length > 0;
  const sent = cases.filter(isSent);
  const unsent = cases.filter((letter) => !isSent(letter));

  const fresh = sent.filter(({ request }) => request === null);
  const requests = sent.flatMap(({ request }) => request ?? []);
  // After a crash, this round's new letters may be there already.
  const since = requests.length > 0 ? upTo : newest;
  if (fresh.length > 0) {
    const remedies = fresh.map(({ remedy }) => remedy);
    requests.push(await job.file(requestsFor(remedies), idsOf(fresh)));
  }
  const heldBack = sent.length > 0 ? heldBackIn(await job.untilArrived(Math.max(...requests))) : before.heldBack;

  const failing = await rowsSetAside(job, tables, since);
  const passed = sent.filter(({ remedy }) => !rowsOf(remedy).some((row) => failing.has(row)));
  // A delete is replayed as a sweep, which spares rows that may not be the listener's own. A whole table's may be rejected, too.
  const maySpare = ({ remedy }: Case): boolean => isDelete(remedy) && (!job.sync.sweep || remedy.kind === 'table');
  const spared = new Set(heldBack.length > 0 ? passed.filter(maySpare) : []);
  const renewed = [
    ...unsent.flatMap(({ id, remedy }) => (remedy.kind === 'fails' ? { id, problem: remedy.problem } : [])),
    ...[...spared].map(({ id }) => ({ id, problem: DELETE_HELD_BACK })),
  ];
  const filteredOut = unsent.filter(({ remedy }) => remedy.kind === 'filtered out');
  const progress: ReplayTally = {
    letters: before.letters,
    replayed: before.replayed + passed.length - spared.size,
    filteredOut: before.filteredOut + filteredOut.length,
    failedAgain: before.failedAgain + sent.length - passed.length + renewed.length,
    heldBack,
  };
  const removed = idsOf([...sent, ...filteredOut].filter((letter) => !spared.has(letter)));
  await job.calls.settle({ removed, renewed, progress });
  return progress;
}

const idsOf = (letters: readonly HeldLetter[]): string[] => letters.map(({ id }) => id);

async function rowsSetAside(job: ListenerJob, tables: ListenerTables, sinceId: string): Promise<Set<string>> {
  const rows = new Set<string>();
  let upTo = LARGEST_ID;
  for (let afterId = sinceId; ;) {
    const { letters, newest } = await job.calls.letters({ ids: null, upTo }, afterId);
    if (letters.length === 0) return rows;
    for (const letter of letters) for (const row of rowsOf(remedyOf(letter, tables))) rows.add(row);
    afterId = letters[letters.length - 1].id;
    if (upTo === LARGEST_ID) upTo = newest;
  }
}
