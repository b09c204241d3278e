import { setTimeout as delay } from 'node:timers/promises';
import type { FilterTrial, FilterTrialBody, TailPage, TailQuery, TriedChange } from '@millrace/api-client';
import { type ListenerConfig, shouldRun, type TailWindow } from '@millrace/contracts';
import type { Schema } from '../input/connector-schema';
import type { AdminApiOptions } from '../options';
import { conditionOf, loadListener } from '../resources/listener-pump';
import { DraftFilter } from './draft-filter';
import { checkFilter, kindOf } from './filter-check';
import { showChange } from './show-change';
import { cursorOf, newsIn, placeOf, type TailPlace } from './tail-cursor';

/** Long enough for a pump to hear of a new watch, and short enough not to hold up a replica that stops. */
const WAIT_MS = 3_000;
const POLL_MS = 125;
const NO_CHANGES = 'The listener has read no change since it last started.';

/** A listener's latest changes, from whichever process runs it. */
export class Tails {
  constructor(private readonly options: AdminApiOptions) {}

  async read(name: string, { cursor, all = false }: TailQuery): Promise<TailPage> {
    const from = placeOf(cursor);
    const listener = await loadListener(this.options, name);
    const window = await this.windowOf(listener, from);
    if (!window) return { items: [], next: cursorOf(from), skipped: 0, message: await this.whySilent(listener) };
    const { changes, skipped, place } = newsIn(window, listener.generation, from, all);
    const items = changes.map((sighted) => showChange(sighted, window.tables[sighted.change.table]));
    return { items, next: cursorOf(place), skipped, message: null };
  }

  async tryFilter(name: string, { filter, table }: FilterTrialBody): Promise<FilterTrial> {
    const listener = await loadListener(this.options, name);
    const syntax = checkFilter(filter, kindOf);
    if (syntax.error) return { ...syntax, items: [], message: null };
    const window = shouldRun(listener) ? await this.windowOf(listener) : null;
    const changes = (window ? newsIn(window, listener.generation, undefined, true).changes : []).filter(
      ({ change }) => table === undefined || window?.tables[change.table].name === table,
    );
    if (!window || changes.length === 0)
      return { ...syntax, items: [], message: (await this.whySilent(listener)) ?? NO_CHANGES };

    let items: TriedChange[] = [];
    const check = checkFilter(filter, (expression) => {
      const drafts: DraftFilter[] = [];
      items = changes.map((sighted) => {
        const at = sighted.change.table;
        drafts[at] ??= new DraftFilter(expression, window.tables[at], this.readsDocuments(listener));
        return { ...showChange(sighted, window.tables[at]), ...drafts[at].judge(sighted.change) };
      });
      return drafts[changes[0].change.table].kind;
    });
    return { ...check, items, message: null };
  }

  /** Waits for one that has more than a reader has seen. */
  private async windowOf({ id, revision }: ListenerConfig, seen?: TailPlace): Promise<TailWindow | null> {
    const { tails } = this.options.store;
    await tails.watch(id);
    for (const deadline = performance.now() + WAIT_MS; ; await delay(POLL_MS)) {
      const window = await tails.read(id, seen && [seen.token, seen.passed, seen.dropped]);
      // One from before an edit may show a column that is now masked.
      if (window && window.revision >= revision) return window;
      if (performance.now() > deadline) return null;
    }
  }

  private async whySilent(listener: ListenerConfig): Promise<string | null> {
    const { state, message } = await conditionOf(this.options, listener);
    return state === 'Running' ? message : `The listener is ${state}.${message ? ` ${message}` : ''}`;
  }

  /** Such a source makes a column of any field that its filter names, unless the topic lists its `columns`. */
  private readsDocuments({ sourceType, topic }: ListenerConfig): boolean {
    const schema: Schema | undefined = this.options.connectors.sources.find(({ type }) => type === sourceType)?.schema;
    return schema?.properties?.columns !== undefined && topic.columns === undefined;
  }
}
