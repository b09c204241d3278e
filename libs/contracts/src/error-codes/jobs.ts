import type { ErrorTable } from './entry';

export const JOB_CODES = {
  LISTENER_STOPPED: {
    cause: 'The job needs a listener that is enabled and active.',
    action: 'refuse',
    fix: 'Set its status to Enabled and active to true, and send this again.',
  },
  TOO_MANY_JOBS: {
    cause: 'The listener has as many unfinished jobs as it may have.',
    action: 'refuse',
    fix: 'Wait for one to end, or cancel it.',
  },
  JOB_ENDED: {
    cause: 'The job to be cancelled has ended already.',
    action: 'refuse',
    fix: 'Nothing needs doing.',
  },
  JOB_CANCELLED: {
    cause: 'Someone cancelled the job.',
    action: 'refuse',
    fix: 'Start a new job if the work is still wanted.',
  },
  JOB_OUTDATED: {
    cause: 'The listener changed or started again while the job ran.',
    action: 'refuse',
    fix: 'Start a new job if the work is still wanted.',
  },
  NOT_RETAINED: {
    cause: 'Changes from that time are no longer kept, or this listener cannot replay any.',
    action: 'refuse',
    fix: 'Choose a later time, or reset the listener without one.',
  },
} satisfies ErrorTable;
