import { counted, type FieldChange, type Plan, type PlannedChange } from '@millrace/api-client';
import type { ReactNode } from 'react';
import { textOf, type Value } from '../forms/schema';
import { ConfirmDialog } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { type Column, Table } from '../ui/table';
import { narrowed } from './narrowed';
import '../filter/filter.css';
import './editing.css';

const MAX_EFFECTS = 8;
const MAX_ROWS = 50;
const MAX_VALUE_LENGTH = 300;

const EFFECT_TITLES = {
  recopy: 'is copied again',
  position: 'gives up its position',
  delete: 'is deleted',
  resume: 'runs again',
};

function shown(value: Value): ReactNode {
  if (value === undefined) return <span className="muted">not set</span>;
  const text = textOf(value);
  return <code>{text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text}</code>;
}

const COLUMNS: Column<FieldChange>[] = [
  { title: 'Setting', cell: ({ path }) => path },
  { title: 'Now', cell: ({ before, secret }) => (secret && before === undefined ? '' : shown(before)) },
  {
    title: 'After saving',
    cell: ({ after, secret }) => (
      <>
        {(!secret || after !== undefined) && shown(after)}{' '}
        {secret && <span className="muted">A secret is {secret}.</span>}
      </>
    ),
  },
];

function Fields({ resource, name, fields }: PlannedChange): ReactNode {
  const rows = fields.flatMap(narrowed);
  const title = `The ${resource} “${name}”`;
  return (
    <div className="stack tight">
      <h3 className="wrapping">{title}</h3>
      <div className="framed changed-fields">
        <Table label={title} columns={COLUMNS} rows={rows.slice(0, MAX_ROWS)} rowKey={(_, index) => index} />
      </div>
      {rows.length > MAX_ROWS && <p>And {counted(rows.length - MAX_ROWS, 'more change')}.</p>}
    </div>
  );
}

export function PlanDialog(props: { plan: Plan; onConfirm: () => Promise<unknown>; onClose: () => void }): ReactNode {
  const { plan, ...dialog } = props;
  const effects = plan.changes.flatMap(({ name, effects }) => effects.map((effect) => ({ name, ...effect })));
  const has = (wanted: string): boolean => effects.some(({ kind }) => kind === wanted);
  const action = has('position') ? 'Save and start again' : has('recopy') ? 'Save and copy again' : 'Save';
  return (
    <ConfirmDialog {...dialog} title="Save these changes?" wide action={action}>
      {effects.slice(0, MAX_EFFECTS).map(({ name, kind, message }, index) => (
        <Notice key={index} tone="warn" title={`“${name}” ${EFFECT_TITLES[kind]}`}>
          {message}
        </Notice>
      ))}
      {effects.length > MAX_EFFECTS && <p>And {counted(effects.length - MAX_EFFECTS, 'more such effect')}.</p>}
      {plan.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {plan.changes.map((change, index) => change.fields.length > 0 && <Fields key={index} {...change} />)}
      {!has('position') && !has('recopy') && <p className="muted">Nothing is copied again, and no position is lost.</p>}
    </ConfirmDialog>
  );
}
