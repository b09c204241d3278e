import { counted, formatCount, type Listener } from '@millrace/api-client';
import { someOf } from '@millrace/contracts';
import { MARKS, noticeLines, type Notice } from '../terminal/notice';
import { table } from '../terminal/table';
import { bold, type Text } from '../terminal/text';
import { isWell, lagOf, stateOf, noticesOf } from './health';

const LEVELS = ['error', 'waiting', 'warning'];

export const placeOf = ({ type, connection, label }: Listener['flow']['destination']): string =>
  `${connection ?? type}${label ? `: ${label}` : ''}`;

/** A server that is down gives all its listeners the same trouble, which is told once. */
function troubleList(listeners: readonly Listener[]): Text[] {
  const groups = new Map<string, { trouble: Notice; names: string[] }>();
  for (const listener of listeners) {
    for (const trouble of noticesOf(listener)) {
      const key = JSON.stringify(trouble);
      if (!groups.has(key)) groups.set(key, { trouble, names: [] });
      groups.get(key)?.names.push(listener.name);
    }
  }
  return [...groups.values()]
    .sort((a, b) => LEVELS.indexOf(a.trouble.level) - LEVELS.indexOf(b.trouble.level))
    .flatMap(({ trouble, names }) => noticeLines(trouble, [bold(someOf(names, 3)), ': ']));
}

export function summaryOf(listeners: readonly Listener[]): Text {
  const states = ['Running', 'Starting', 'Failed', 'Disabled'].flatMap((state) => {
    const some = listeners.filter((listener) => listener.state === state).length;
    return some > 0 ? `${formatCount(some)} ${state.toLowerCase()}` : [];
  });
  const unwell = listeners.filter((listener) => !isWell(listener)).length;
  const verdict =
    unwell === 0 ? 'All is well.' : `${formatCount(unwell)} ${unwell === 1 ? 'needs' : 'need'} attention.`;
  return [
    unwell === 0 ? MARKS.ok : MARKS.error,
    ` ${counted(listeners.length, 'listener')}: ${states.join(', ')}. ${verdict}`,
  ];
}

/** What is wrong, and then a table with the unwell ones first. */
export function overviewOf(listeners: readonly Listener[], mostRows = Infinity): Text[] {
  const troubles = troubleList(listeners);
  const rows = [...listeners.filter((listener) => !isWell(listener)), ...listeners.filter(isWell)]
    .slice(0, mostRows)
    .map((listener) => [
      listener.name,
      stateOf(listener),
      lagOf(listener),
      formatCount(listener.changes),
      placeOf(listener.flow.source),
      placeOf(listener.flow.destination),
    ]);
  const header = ['LISTENER', 'STATE', 'LAG', 'WRITTEN', 'FROM', 'TO'];
  return [...troubles, ...(troubles.length > 0 ? [''] : []), ...table(rows, { header, alignRight: [2, 3] })];
}
