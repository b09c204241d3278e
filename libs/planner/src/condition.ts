import {
  describeProblem,
  MillraceError,
  type ErrorCode,
  type ListenerConfig,
  type Problem,
  type PumpReport,
  type Topology,
} from '@millrace/contracts';
import { neglectedForMs, type Moment } from './behind';
import { isDirect, sharedCaptureOf } from './plan';

export interface Condition {
  readonly state: 'Starting' | 'Running' | 'Failed' | 'Disabled';
  readonly message: string | null;
  readonly code: ErrorCode | null;
  readonly problem?: Problem;
}

const CLUSTER_APPS = ['cdc-publisher', 'listener-manager'];
/** Longer than a restart or a handover takes. */
const UNATTENDED_MS = 30_000;

function troubled(state: Condition['state'], problem: Problem | null | undefined): Condition {
  return {
    state,
    message: problem ? describeProblem(problem) : null,
    code: problem?.code ?? null,
    problem: problem ?? undefined,
  };
}

const untroubled = (state: Condition['state'], message: string | null | undefined): Condition => ({
  state,
  message: message ?? null,
  code: null,
});

/** `reports` are those of `pumpIdsOf`. */
export function conditionOf(
  listener: ListenerConfig,
  topology: Topology,
  reports: readonly (PumpReport | undefined)[],
  moment: Moment,
): Condition {
  if (listener.status === 'Disabled') return troubled('Disabled', listener.problem);
  if (!listener.active) {
    const stopped = troubled('Failed', listener.problem);
    return { ...stopped, message: stopped.message ?? 'The listener is not active. Set active to true to go on.' };
  }
  const direct = isDirect(listener, topology);
  const hasCapture = sharedCaptureOf(listener, topology) !== null;
  // What a pump said under an earlier config of the listener no longer holds.
  const current = reports.map((report, hop) => {
    const isCapture = hop === 0 && hasCapture;
    return report?.live && (isCapture || report.specRevision >= listener.revision) ? report.status : undefined;
  });
  const failed = current.find((status) => status?.state === 'Failed');
  if (failed) return troubled('Failed', failed.problem);

  const appOf = (hop: number): string => {
    if (direct) return topology === 'standalone' ? 'Millrace' : 'listener-manager';
    return CLUSTER_APPS[hasCapture ? hop : hop + 1] ?? 'a thread of worker-manager';
  };
  const abandoned = neglectedForMs(listener, topology, reports, moment).findIndex((ms) => ms > UNATTENDED_MS);
  if (abandoned >= 0) {
    const cause = `It has waited for over ${UNATTENDED_MS / 1000} s for ${appOf(abandoned)} to take it up.`;
    return troubled('Failed', new MillraceError('UNATTENDED', cause));
  }

  // An enabled listener is held by its sync alone. Changes wait for it, unless it has no slot to wait in yet.
  const paused = current.some((status) => status?.state === 'Held');
  if (paused && direct && current[0]?.written === undefined)
    return untroubled('Starting', 'Its sync is paused. It starts when the sync goes on.');

  const waiting = current.findIndex((status) => status?.state !== 'Running' && status?.state !== 'Held');
  if (waiting < 0) {
    return untroubled(
      'Running',
      paused
        ? 'Its sync is paused, and changes wait for it.'
        : current.find((status) => status?.waitingFor)?.waitingFor,
    );
  }
  const app = appOf(waiting);
  return untroubled('Starting', current[waiting] ? current[waiting].waitingFor : `Waiting for ${app} to take it up.`);
}
