import { backfillBody as bodyOf } from '@millrace/api-client';

export function backfillBody(tables: readonly string[] | undefined, keyLines: string): string {
  const keys = keyLines.split('\n').map((line) => line.trim());
  return bodyOf(tables, keys.filter(Boolean));
}
