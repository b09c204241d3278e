import { invalidField, MillraceError } from '@millrace/contracts';
import type { HttpReply } from '@millrace/http-client';
import { JsonPath, scalarOf } from '@millrace/json-columns';
import type { PaginationConfig } from './config';
import type { Listing } from './records';
import { DEFAULT_MAX_PAGES } from './schema';

const FIELD = 'lookup.pagination';
const NEXT_LINK = /<([^<>]*)>[^<]*?;\s*rel="?(?:[^";,<]* )?next(?:[ ";,]|$)/i;

export interface Page extends Listing {
  readonly reply: HttpReply;
}

/** Asks with more names and values in the query, or follows a link of the last reply. */
export type Ask = (
  next: { readonly query: Record<string, string | number> } | { readonly link: string },
) => Promise<Page>;

export function tooMuch(what: string, fix = 'Ask more narrowly, and replay the dead letter.'): MillraceError {
  return new MillraceError('LOOKUP_REJECTED', `The answer has more than ${what}.`, { fix });
}

function goesInCircles(): MillraceError {
  return new MillraceError('LOOKUP_REJECTED', 'The API gave the same page twice.', {
    fix: `Check the names in ${FIELD} against the API's manual, and replay the dead letter.`,
  });
}

const areAlike = (first: readonly Buffer[], second: readonly Buffer[]): boolean =>
  first.length === second.length && first.every((record, at) => record.equals(second[at]));

/** Reads all the pages of one answer, or fails: a part never passes for the whole. */
export class Pages {
  private readonly cursorPath: JsonPath | undefined;
  private readonly size: Record<string, number>;

  /** Throws INVALID_CONFIG. An offset with no names and no limit is Cinchy's way to say that there is one page. */
  constructor(private readonly config: PaginationConfig = { type: 'offset' }) {
    const { type, limitField, limit, offsetField, pathInResponse, cursorPropertyName } = config;
    if (!limitField !== !limit)
      throw invalidField(`${FIELD}.limit`, 'and limitField go together', 'Give both, or neither.');
    if (type === 'offset' && (pathInResponse || cursorPropertyName))
      throw invalidField(`${FIELD}.type`, 'is offset, and the other fields are for a cursor', 'Set it to cursor.');
    if (type === 'offset' && limit && !offsetField)
      throw invalidField(`${FIELD}.offsetField`, 'is required', "Give the query's name for the offset.");
    if (type === 'cursor' && (offsetField || (cursorPropertyName && !pathInResponse)))
      throw invalidField(
        `${FIELD}.pathInResponse`,
        'must say where the cursor is, in place of an offset',
        'Give it as a JSONPath.',
      );
    if (pathInResponse) this.cursorPath = new JsonPath(pathInResponse, `${FIELD}.pathInResponse`);
    this.size = limitField && limit ? { [limitField]: limit } : {};
  }

  read(ask: Ask): AsyncGenerator<readonly Buffer[]> {
    const { type, maxPages = DEFAULT_MAX_PAGES } = this.config;
    let filled = 0;
    const askWithinLimit: Ask = async (next) => {
      const page = await ask(next);
      // The empty page that shows where an offset ends is one more.
      if (type === 'cursor' || page.entries.length > 0) filled++;
      if (filled > maxPages) throw tooMuch(`${maxPages} pages`, `Ask more narrowly, or raise ${FIELD}.maxPages.`);
      return page;
    };
    return type === 'offset' ? this.byOffset(askWithinLimit) : this.byCursor(askWithinLimit);
  }

  /** A short page is not taken for the last, since an API may have a limit of its own. */
  private async *byOffset(ask: Ask): AsyncGenerator<readonly Buffer[]> {
    const { offsetField, offsetBy, limit = 0, initialOffset = offsetBy === 'page' ? 1 : 0 } = this.config;
    if (!offsetField) {
      yield (await ask({ query: {} })).records;
      return;
    }
    let previous: readonly Buffer[] = [];
    for (let offset = initialOffset; ; offset += offsetBy === 'page' ? 1 : previous.length) {
      const { records, entries } = await ask({ query: { ...this.size, [offsetField]: offset } });
      const repeats = areAlike(entries, previous);
      // Some give their last page for any that is past it.
      if (entries.length === 0 || (repeats && entries.length < limit)) return;
      if (repeats) throw goesInCircles();
      previous = entries;
      yield records;
    }
  }

  private async *byCursor(ask: Ask): AsyncGenerator<readonly Buffer[]> {
    const { cursorPropertyName: name } = this.config;
    const met = new Set<string>();
    for (let page = await ask({ query: this.size }); ;) {
      yield page.records;
      const cursor = this.cursorIn(page.reply);
      if (!cursor || (met.has(cursor) && page.entries.length === 0)) return;
      if (met.size === met.add(cursor).size) throw goesInCircles();
      const isLink = !name || /^https?:\/\//i.test(cursor);
      if (isLink && this.cursorPath && !/^(https?:\/\/|[/?.])|\?/i.test(cursor)) {
        const fix = `Give ${FIELD}.cursorPropertyName, and replay the dead letter.`;
        throw new MillraceError('LOOKUP_REJECTED', "The next page's cursor is no URL.", { fix });
      }
      page = await ask(isLink ? { link: cursor } : { query: { ...this.size, [name]: cursor } });
    }
  }

  private cursorIn({ body, headers }: HttpReply): string | null {
    if (!this.cursorPath) return NEXT_LINK.exec(String(headers.link ?? ''))?.[1] ?? null;
    const [found] = body.length > 0 ? this.cursorPath.select(body) : [];
    return String(found) === 'false' ? null : scalarOf(found);
  }
}
