import type { RowChange } from '@millrace/connector-kit';
import { dottedName, type TableShape } from '@millrace/contracts';
import { Parameters, compileRequest, type Render, type RenderedRequest } from '@millrace/templates';
import { DEFAULT_METHODS, type HttpDestinationConfig, type TemplatedOp } from './config';
import type { Call, Format, NamedEvent } from './format';

const EVENT_ID = 'EventId';
const SOURCE_TABLE = 'SourceTable';

/** Without a table, it checks just the syntax. Throws INVALID_TEMPLATE. */
export function compileOperation(
  config: HttpDestinationConfig,
  op: TemplatedOp,
  table?: TableShape,
): Render<RenderedRequest> {
  const columns = op === 'truncate' ? [] : table?.columns;
  const variables = [EVENT_ID, SOURCE_TABLE].filter((name) => !columns?.some((column) => column.name === name));
  const parameters = new Parameters(columns && { columns }, variables);
  return compileRequest({ path: config.path, ...config[op] }, `destination.${op}`, parameters);
}

/** One request for each event, from the template of its operation. */
export class TemplateFormat implements Format {
  readonly batchSize = 1;
  readonly wrongAddress = [405, 415];
  private readonly compiled = new WeakMap<TableShape, Partial<Record<TemplatedOp, Render<RenderedRequest>>>>();

  constructor(
    private readonly config: HttpDestinationConfig,
    private readonly warn: (subject: string, warning: string) => void,
  ) {}

  sends(change: RowChange): boolean {
    const { op, table } = change;
    if (op === 'truncate' && !this.config.truncate && this.config.delete) {
      const cause = `${dottedName(table)} was truncated, and the sync has no truncate template`;
      this.warn('truncate', `${cause}, so its rows are still at the destination.`);
    }
    return this.opsOf(change).length > 0;
  }

  callOf([event]: readonly NamedEvent[]): Call {
    const [op, fallback] = this.opsOf(event.change);
    const call = this.render(op, event, event.id);
    return fallback ? { ...call, ifMissing: () => this.render(fallback, event, `${event.id}-${fallback}`) } : call;
  }

  /** The template to use, and the one for when that finds no record. */
  private opsOf({ op, requested, keyChange }: RowChange): TemplatedOp[] {
    const given = (...ops: TemplatedOp[]): TemplatedOp[] => ops.filter((name) => this.config[name]);
    // A row that was read anew for a replay may be at the destination or not.
    if (op === 'copy' && requested) return given('update', 'insert');
    const mayStandIn = op === 'copy' || (op === 'insert' && keyChange);
    return mayStandIn ? given('insert', 'update').slice(0, 1) : given(op);
  }

  private render(op: TemplatedOp, event: NamedEvent, id: string): Call {
    const { table } = event.change;
    const renders = this.compiled.get(table) ?? {};
    this.compiled.set(table, renders);
    const variables = new Map([
      [EVENT_ID, event.id],
      [SOURCE_TABLE, dottedName(table)],
    ]);
    const { path, headers, body } = (renders[op] ??= compileOperation(this.config, op, table))(event.change, variables);
    const { method = DEFAULT_METHODS[op], acceptStatuses } = this.config[op] ?? {};
    return { id, events: [event], method, path, headers: { 'idempotency-key': id, ...headers }, body, acceptStatuses };
  }
}
