import type { Check, JsonObject } from '@millrace/contracts';
import type { DryRun, ExplainedTable, ListenerBody, TableColumn } from './listeners';
import type { ConnectionBody, Page, PageQuery, SyncBody } from './resources';
import type { RowValues } from './rows';

export type Drafted = {
  /** Used in place of what is stored, and not saved. As in a PUT, it needs an admin, and a left-out secret is kept. */
  readonly draft?: ConnectionBody | JsonObject;
};

export type ConnectionCheck = Drafted & {
  /** A source's type, or `destination`. Default: what its listeners need. */
  readonly for?: string;
};

export type CheckReport = { readonly ok: boolean; readonly checks: readonly Check[] };

export type TableQuery = PageQuery & {
  /** Part of `schema.name`, in any letter case. */
  readonly search?: string;
};

export type SourceTable = {
  readonly schema: string;
  readonly name: string;
  /** Empty where only the data can tell: a collection, or a Kafka topic. */
  readonly columns: readonly TableColumn[];
  readonly key: readonly string[];
};

export type DiscoveredTable = SourceTable & {
  /** As a listener's `table` or `tables` takes it: quoted as need be. */
  readonly quotedName: string;
  readonly estimatedRows: number | null;
  /** PostgreSQL's. */
  readonly replicaIdentity: 'default' | 'full' | 'index' | 'nothing' | null;
  /** Why it cannot be synced as it is. */
  readonly obstacle: { readonly code: string; readonly message: string; readonly fix: string } | null;
  /** A listener's `topic` that reads it. */
  readonly topic: JsonObject;
};

export type TablePage = Page<DiscoveredTable> & {
  /** How many match the search, on all pages. */
  readonly total: number;
  /** The source that each `topic` is for. */
  readonly eventConnectorType: string;
};

export type PreviewBody = {
  /** Of the listener. Give it when editing one, so that it does not clash with itself. */
  readonly name?: string;
  /** With `sync`, it needs no `dataSyncConfig`. */
  readonly listener: Partial<ListenerBody> | JsonObject;
  /** Left out: the stored one that the listener names. With neither, the source alone is tried. */
  readonly sync?: SyncBody | JsonObject;
  /** Unsaved connections that they may name. These need an admin. */
  readonly connections?: Readonly<Record<string, ConnectionBody | JsonObject>>;
  /** The table to show rows of, as `schema.name`. Default: the first few. */
  readonly table?: string;
};

export type PreviewedTable = ExplainedTable & {
  /** As the destination would get them. Null if none were read, and `note` then says why. */
  readonly rows: readonly RowValues[] | null;
  /** How many of the source's rows were read to find them. */
  readonly scanned: number;
  readonly note: string | null;
};

export type Preview = DryRun & { readonly tables: readonly PreviewedTable[] };

export type FilterCheckBody = {
  readonly filter: string;
  /** Left out or empty: only its syntax is checked. */
  readonly columns?: readonly TableColumn[];
};

export type FilterCheck = {
  /** Null if there is an error. */
  readonly kind: 'set' | 'event' | null;
  /** `start` and `end` are offsets into the filter, in UTF-16 code units. */
  readonly error: {
    readonly message: string;
    readonly fix: string;
    readonly start: number;
    readonly end: number;
  } | null;
};

export type FilterVocabulary = {
  readonly keywords: readonly string[];
  /** Each with the least and the most arguments that it takes. */
  readonly functions: readonly { readonly name: string; readonly least: number; readonly most: number }[];
  /** Without their `@`. */
  readonly parameters: readonly string[];
};

export type FilterVerdict = { readonly matches: boolean; readonly kind: 'set' | 'event'; readonly explanation: string };
