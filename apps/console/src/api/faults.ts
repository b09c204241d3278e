import { ApiError, type ApiFault } from '@millrace/api-client';

export type Fault = Pick<ApiFault, 'detail'> & Partial<ApiFault>;

export function faultsOf(error: unknown): readonly Fault[] {
  if (error instanceof ApiError) return error.errors;
  return [{ detail: error instanceof Error ? error.message : String(error) }];
}

export const isUnreachable = (error: unknown): boolean => error instanceof ApiError && error.kind === 'unreachable';

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof ApiError && error.kind === 'problem' && error.status === status;
