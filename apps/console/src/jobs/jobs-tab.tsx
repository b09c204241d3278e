import type { Job, Listener } from '@millrace/api-client';
import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { usePages } from '../api/queries';
import { useMay } from '../api/session';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { More } from '../ui/more';
import { Card, EmptyState } from '../ui/page';
import { JobItem } from './job-item';
import { useJobStarters } from './starters';

export const useJobs = (listener: string): UseInfiniteQueryResult<Job[]> =>
  usePages(['jobs', listener], (page, options) => api.jobs({ listener, ...page }, options), 10, 1500);

export function JobsTab({ listener }: { listener: Listener }): ReactNode {
  const query = useJobs(listener.name);
  const { starters, dialog } = useJobStarters(listener);
  const buttons =
    useMay('operator') &&
    starters.map(({ label, icon, onSelect }) => (
      <Button key={label} small icon={icon} onClick={onSelect}>
        {label}
      </Button>
    ));
  return (
    <>
      <Loaded query={query}>
        {(jobs) => (
          <Card title="Jobs" lead="Backfills, verifies and replays, newest first." actions={buttons} flush>
            {jobs.length === 0 ? (
              <EmptyState icon={ListChecks} title="No jobs yet">
                A backfill copies rows again. A verify compares a mirror with its source, row by row, and can repair it.
                Both need the listener to be enabled.
              </EmptyState>
            ) : (
              <ul className="lines">
                {jobs.map((job, index) => (
                  <JobItem
                    key={job.id}
                    job={job}
                    listener={listener}
                    startsOpen={index === 0 || job.state === 'Running'}
                  />
                ))}
              </ul>
            )}
            <More query={query} />
          </Card>
        )}
      </Loaded>
      {dialog}
    </>
  );
}
