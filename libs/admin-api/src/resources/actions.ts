import { cannotListRows } from '@millrace/connector-kit';
import {
  tableNameOf,
  type CopyRequest,
  dottedName,
  findConnector,
  type Json,
  type JsonObject,
  type ListenerConfig,
  type ListenerPumpSpec,
  MillraceError,
  type SourceConnector,
  type TableShape,
} from '@millrace/contracts';
import { footprintOf, setSequences, tablesOf } from '@millrace/runtime';
import type { Caller } from '../caller';
import { BackfillBody, refuseAnyField, VerifyBody } from '../input/action-bodies';
import { readAll } from '../input/envelope';
import { readKeys } from '../input/key-input';
import { chooseTables, whyNotCopied } from '../input/table-choice';
import { type AdminApiOptions, environmentOf } from '../options';
import { Jobs } from './jobs';
import { loadListener, readingPumpOf, requireGoing } from './listener-pump';

const SEQUENCES_DEADLINE_MS = 50_000;

/** What an operator can have a listener do. A request that has been filed cannot fail, so it is checked here. */
export class Actions {
  constructor(private readonly options: AdminApiOptions) {}

  /** `exactKeys` are the body's keys, with every digit of their numbers. */
  async backfill(name: string, body: JsonObject, exactKeys: readonly unknown[], caller: Caller): Promise<object> {
    const spec = await this.pumpOf(name);
    const { tables: texts, keys } = readAll(BackfillBody, body);
    const found = await tablesOf(environmentOf(this.options), spec);
    const obstacle = (table: TableShape): string | undefined => whyNotCopied(table, found);
    const tables = texts
      ? chooseTables(texts, this.sourceOf(spec.listener), found.tables, obstacle)
      : found.tables.filter((table) => !obstacle(table));
    if (tables.length === 0) {
      const why = found.tables.slice(0, 10).map(obstacle).join('; ') || 'it has none';
      throw new MillraceError('INVALID_CONFIG', `None of the listener's tables can be copied again: ${why}.`, {
        fix: 'A backfill needs a table with a key, no event filter, and a sync that does not append. Reset the listener to start it again.',
      });
    }

    const request: CopyRequest = keys
      ? await this.requestKeys(spec, texts ? tables : found.tables, exactKeys)
      : { kind: 'tables', tables: texts ? tables.map(tableNameOf) : null };
    const asked = { tables: texts || keys ? tables.map(dottedName) : null, keys: keys?.length };
    return new Jobs(this.options).start(spec.listener, { kind: 'backfill', request }, asked, caller);
  }

  async verify(name: string, body: JsonObject, caller: Caller): Promise<object> {
    const spec = await this.pumpOf(name);
    if (spec.sync.rules.mode === 'events') {
      const why = `A ${spec.sync.destinationType} destination takes events, and has no table to compare with the source.`;
      throw new MillraceError('INVALID_CONFIG', why, { fix: 'To send the rows again, backfill the listener.' });
    }
    const { repair = false, tables: texts } = readAll(VerifyBody, body);
    const isFeed = spec.listener.captureId === null;
    const found = isFeed || texts ? await tablesOf(environmentOf(this.options), spec) : undefined;
    if (isFeed && !found?.listsRows) throw cannotListRows(spec.listener.sourceType);
    const tables = texts && found && chooseTables(texts, this.sourceOf(spec.listener), found.tables);
    const order = { kind: 'verify', repair, tables: tables?.map(tableNameOf) ?? null } as const;
    return new Jobs(this.options).start(
      spec.listener,
      order,
      { repair, tables: tables?.map(dottedName) ?? null },
      caller,
    );
  }

  /** It needs no stream, so it also serves a cut-over for which the listener has been disabled. */
  async sequences(name: string, body: JsonObject, caller: Caller): Promise<Json> {
    const { admin, jobAdmin } = this.options.store;
    const listener = await loadListener(this.options, name);
    refuseAnyField(body);
    const [sync] = await admin.syncs({ name: listener.syncName });
    const signal = AbortSignal.timeout(SEQUENCES_DEADLINE_MS);
    const result = await setSequences({ environment: environmentOf(this.options), listener, sync, signal });
    await jobAdmin.record({ by: caller.name, listener: name, action: 'sequences', details: {} });
    return result;
  }

  private async requestKeys(
    spec: ListenerPumpSpec,
    tables: readonly TableShape[],
    given: readonly unknown[],
  ): Promise<CopyRequest> {
    if (tables.length > 1) {
      throw new MillraceError(
        'INVALID_CONFIG',
        `keys name rows of one table, and there are ${tables.length} to choose from.`,
        {
          path: 'tables',
          fix: `Name that table, as in {"tables": [${JSON.stringify(dottedName(tables[0]))}], "keys": [...]}.`,
        },
      );
    }
    const typed = readKeys(given, tables[0]);
    const footprint = await footprintOf(environmentOf(this.options), spec);
    const keys = (await this.sourceOf(spec.listener).spellKeys?.(footprint, tables[0], typed)) ?? typed;
    return {
      kind: 'keys',
      table: tableNameOf(tables[0]),
      keys: [...new Map(keys.map((key) => [JSON.stringify(key), key])).values()],
    };
  }

  private async pumpOf(name: string): Promise<ListenerPumpSpec> {
    const spec = await readingPumpOf(this.options, requireGoing(await loadListener(this.options, name)));
    if (spec) return spec;
    throw new MillraceError('EDIT_CONFLICT', 'The listener was deleted meanwhile.');
  }

  private sourceOf({ sourceType }: ListenerConfig): SourceConnector {
    return findConnector(this.options.connectors.sources, sourceType);
  }
}
