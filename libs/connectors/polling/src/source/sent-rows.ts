import { hash } from 'node:crypto';
import type { Row } from '@millrace/contracts';
import { cellAt, keyOf } from '@millrace/values';
import type { PolledTable } from './polled-table';

const DIGEST_LENGTH = 12;
/** Of an earlier version. One that is mistaken for another only gets a number that it did not need. */
const TRACE_LENGTH = 4;
const MAX_TRACES = 16;

const digestOf = (data: Row | string): string => hash('sha256', data, 'base64url').slice(0, DIGEST_LENGTH);
const versionIn = (entry: string): string => entry.slice(0, DIGEST_LENGTH);
const placeIn = (entry: string): string => entry.slice(DIGEST_LENGTH, 2 * DIGEST_LENGTH);

/**
 * The rows beyond the position that have been sent. An entry is the digest of a row's version, then that of its key and
 * cursor value, and then, if it was rewritten under those, `.count.traces`. A stored one may have the version alone.
 */
export class SentRows {
  private byVersion = new Map<string, string>();
  private byPlace = new Map<string, string>();

  constructor(
    private readonly table: PolledTable,
    entries: readonly string[],
  ) {
    this.keep(entries);
  }

  get size(): number {
    return this.byVersion.size;
  }

  /** The oldest first. */
  get entries(): string[] {
    return [...this.byVersion.values()];
  }

  /** Forgets all others. */
  keep(entries: Iterable<string>): void {
    [this.byVersion, this.byPlace] = [new Map<string, string>(), new Map<string, string>()];
    for (const entry of entries) this.add(entry);
  }

  /** Remembers a row. It has an `id` unless this is the version that was sent last. */
  note(row: Row): { readonly entry: string; readonly id?: string } {
    const version = this.versionOf(row);
    const known = this.byVersion.get(version);
    if (known && (placeIn(known) || this.table.cursorIsKey)) return { entry: known };
    const place = this.placeOf(row);
    const replaced = this.byPlace.get(place);
    if (!replaced) return { entry: this.add(version + place), id: known ? undefined : version };

    this.remove(replaced);
    const [, before = '0', earlier = ''] = replaced.split('.');
    const [count, traces] = [Number(before) + 1, earlier + replaced.slice(0, TRACE_LENGTH)];
    // Only where it must, since a version that is read again after a crash may get another count.
    const isNumbered = known || count > MAX_TRACES || traces.includes(version.slice(0, TRACE_LENGTH));
    return {
      entry: this.add(`${version}${place}.${count}.${count < MAX_TRACES ? traces : ''}`),
      id: isNumbered ? `${version}.${count}` : version,
    };
  }

  /** Forgets a row that the position passes, and gives its id if it is yet to be sent. */
  pass(row: Row): string | undefined {
    if (this.size === 0) return this.versionOf(row);
    const { entry, id } = this.note(row);
    this.remove(entry);
    return id;
  }

  private add(entry: string): string {
    this.byVersion.set(versionIn(entry), entry);
    if (placeIn(entry)) this.byPlace.set(placeIn(entry), entry);
    return entry;
  }

  private remove(entry: string): void {
    this.byVersion.delete(versionIn(entry));
    this.byPlace.delete(placeIn(entry));
  }

  /** A row may be written twice under one cursor value. Where that is its key, it is new only once. */
  private versionOf(row: Row): string {
    return digestOf(this.table.cursorIsKey ? row.subarray(cellAt(row, this.table.survey.columns.length)) : row);
  }

  private placeOf(row: Row): string {
    const { key, columns } = this.table.survey;
    return this.table.cursorIsKey ? '' : digestOf(keyOf(row, [...key.columns, columns.length]));
  }
}
