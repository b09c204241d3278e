import type { Effect, FieldChange, Plan, PlannedChange } from '@millrace/api-client';
import { bold, dim, green, red, type Text, yellow } from '../terminal/text';

type Tense = 'planned' | 'applied';

/** Of more new resources than this, only the names are shown. */
const MAX_CREATED_IN_FULL = 20;
const MAX_VALUE_LENGTH = 300;

const ACTIONS = {
  create: { sign: '+', colour: green, planned: 'to create', applied: 'created' },
  update: { sign: '~', colour: yellow, planned: 'to update', applied: 'updated' },
  delete: { sign: '-', colour: red, planned: 'to delete', applied: 'deleted' },
};

const MARKS: Record<Effect['kind'], string> = {
  recopy: 'RE-COPIES',
  position: 'GIVES UP ITS POSITION',
  delete: 'DELETES',
  resume: 'RESUMES',
};

/** Text is in quotes, so that it is never taken for a number. */
function showValues(...values: unknown[]): string[] {
  const texts = values.map((value) => JSON.stringify(value) ?? '(not set)');
  // Of two long values, the part where they begin to differ.
  let shared = 0;
  while (shared < texts[0].length && texts[0][shared] === texts[1]?.[shared]) shared++;
  const from = shared > MAX_VALUE_LENGTH / 2 ? shared - MAX_VALUE_LENGTH / 10 : 0;
  return texts.map((text) => {
    const more = text.length > from + MAX_VALUE_LENGTH ? '...' : '';
    return `${from > 0 ? '...' : ''}${text.slice(from, from + MAX_VALUE_LENGTH)}${more}`;
  });
}

function fieldLine({ path, before, after, secret }: FieldChange, action: PlannedChange['action']): Text {
  const values = before === undefined && after === undefined ? [] : action === 'create' ? [after] : [before, after];
  const shown = values.length > 0 ? [showValues(...values).join(' -> ')] : [];
  return [`    ${path}: `, ...shown, secret ? dim(`${shown.length > 0 ? ' ' : ''}(secret ${secret})`) : ''];
}

function changeLines({ resource, name, action, fields, effects }: PlannedChange, showsCreated: boolean): Text[] {
  const { sign, colour } = ACTIONS[action];
  const shown = action === 'update' || (action === 'create' && showsCreated) ? fields : [];
  return [
    colour(`${sign} ${resource} ${name}`),
    ...shown.map((field) => fieldLine(field, action)),
    ...effects.map(({ kind, message }) => ['    ', bold(red(`! ${MARKS[kind]}`)), ' ', message]),
  ];
}

export function planSummary({ changes, unchanged }: Plan, tense: Tense): string {
  if (changes.length === 0) return `Nothing to change: ${unchanged} unchanged.`;
  const counts = Object.entries(ACTIONS).map(
    ([action, words]) => `${changes.filter((change) => change.action === action).length} ${words[tense]}`,
  );
  return `${tense === 'planned' ? 'Plan' : 'Applied'}: ${counts.join(', ')}, ${unchanged} unchanged.`;
}

export function planLines(plan: Plan, tense: Tense): Text[] {
  const { changes, warnings } = plan;
  const showsCreated = changes.filter(({ action }) => action === 'create').length <= MAX_CREATED_IN_FULL;
  const kinds = changes.flatMap(({ effects }) => effects.map(({ kind }) => kind));
  const marks = Object.entries(MARKS)
    .map(([kind, mark]) => [mark, kinds.filter((each) => each === kind).length] as const)
    .filter(([, count]) => count > 0)
    .map(([mark, count]) => `${mark} (${count})`);
  return [
    ...changes.flatMap((change) => changeLines(change, showsCreated)),
    ...(changes.length > 0 ? [''] : []),
    ...warnings.map((warning) => [yellow('Warning: '), warning]),
    bold(planSummary(plan, tense)),
    ...(marks.length > 0 ? [red(`Marked: ${marks.join(', ')}.`)] : []),
  ];
}
