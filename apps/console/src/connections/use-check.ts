import type { CheckReport, ConnectionCheck } from '@millrace/api-client';
import { useMutation } from '@tanstack/react-query';
import { api } from '../api/client';
import { refuse, withPaths } from '../editing/fault-paths';
import type { Attachment } from './attachment';

export interface Checking {
  readonly run: () => void;
  readonly isPending: boolean;
  /** Only of the connection as it is now. */
  readonly report: CheckReport | undefined;
  /** Its paths begin with `connection`. */
  readonly error: Error | null;
}

interface Options extends Pick<ConnectionCheck, 'for'> {
  /** Names that a new connection cannot have: it would be checked with the secrets of the one that has it. */
  readonly taken?: readonly string[];
}

export function useCheck({ name, draft }: Attachment, { taken, ...purpose }: Options = {}): Checking {
  const asked = JSON.stringify([draft ?? name, purpose]);
  const { mutate, isPending, data, error, variables } = useMutation<CheckReport, Error, string>({
    mutationFn: async () => {
      if (draft && taken?.includes(name)) refuse('connection.name', 'Another connection has this name.');
      return withPaths(api.checkConnection(name, { draft, ...purpose }), { '': 'connection' });
    },
  });
  return { run: () => mutate(asked), isPending, report: variables === asked ? data : undefined, error };
}
