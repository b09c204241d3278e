import { ApiError, type ApiFault } from '@millrace/api-client';
import { isWithin } from '@millrace/contracts';
import { pathTo } from '../forms/schema';

/** From the start of a path in one call's faults, to the start that the form gives those fields. '' is any path. */
export type PathStarts = Readonly<Record<string, string>>;

function moved(fault: ApiFault, starts: PathStarts): ApiFault {
  const { path, detail } = fault;
  const [from] = Object.keys(starts)
    .filter((start) => start === '' || isWithin(path, start))
    .sort((a, b) => b.length - a.length);
  if (path === undefined || from === undefined) return fault;
  const within = (text: string): string => (from && text.startsWith(`${from}.`) ? text.slice(from.length + 1) : text);
  return { ...fault, path: path === from ? starts[from] : pathTo(starts[from], within(path)), detail: within(detail) };
}

export function withPaths<Answer>(call: Promise<Answer>, starts: PathStarts): Promise<Answer> {
  return call.catch((error: unknown) => {
    if (!(error instanceof ApiError)) throw error;
    const faults = error.errors.map((fault) => moved(fault, starts));
    throw new ApiError(error.kind, error.status, faults[0], faults);
  });
}

/** Turns down what the API would take, but the user cannot mean. */
export function refuse(path: string, detail: string, fix = 'Choose another.'): never {
  throw new ApiError('problem', null, { path, detail, fix, code: 'INVALID_CONFIG' });
}
