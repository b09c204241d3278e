import { ERROR_CODES } from '@millrace/contracts';
import { code, plain, table } from './table';

const linked = (text: string): string => plain(text).replace(/docs\/([\w-]+\.md)/g, '[$1]($1)');

export function errorReference(): string {
  const rows = Object.entries(ERROR_CODES)
    .sort(([first], [second]) => (first < second ? -1 : 1))
    .map(([name, { cause, action, fix }]) => [code(name), linked(cause), action, linked(fix)]);
  return table(['Code', 'Cause', 'Action', 'Fix'], rows);
}
