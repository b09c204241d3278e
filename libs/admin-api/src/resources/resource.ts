import { type AdminStore, type Catalog, type References, referencesOf, type Selection } from '@millrace/config-store';
import { someOf, type JsonObject, MillraceError } from '@millrace/contracts';
import type { Caller, Write } from '../caller';
import { Faults } from '../input/faults';
import { mergePatch } from '../input/merge-patch';
import type { AdminApiOptions } from '../options';
import { applyEdit } from '../rules/apply-edit';
import { checkName, loadNamed, NAME, refuseMissing } from './names';
import { type Page, type PageRequest, readPage } from './page';

const MAX_USERS_NAMED = 20;

export interface Named {
  readonly name: string | null;
  readonly connectionId?: string;
  readonly lookup?: { readonly connectionId: string } | null;
}

export function connectionsUsedBy({ connectionId, lookup }: Named): string[] {
  return [connectionId, lookup?.connectionId].filter((id) => id !== undefined);
}

export interface Put {
  readonly created: boolean;
  readonly view: object;
}

/** What all resources have in common: how they are listed, read, put, patched and deleted. */
export abstract class Resource<Row extends Named> {
  protected abstract readonly kind: string;

  constructor(protected readonly options: AdminApiOptions) {}

  protected abstract select(selection: Selection): Promise<Row[]>;
  protected abstract rowsOf(catalog: Catalog): readonly Row[];
  /** The body that a PUT would take to leave the row as it is. */
  protected abstract bodyOf(row: Row, references: References): JsonObject;
  /** Throws what it adds to `faults`. */
  protected abstract withBody(
    catalog: Catalog,
    name: string,
    body: JsonObject,
    faults: Faults,
    caller: Caller,
  ): Catalog;
  protected abstract without(catalog: Catalog, row: Row): Catalog;

  /** The read-only fields of each row, in order. */
  protected statusOf?(rows: readonly Row[], references: References, caller: Caller): Promise<object[]>;

  /** What a dry run shows beside the row as it would be. */
  protected previewOf?(row: Row, catalog: Catalog): Promise<object>;

  protected get store(): AdminStore {
    return this.options.store.admin;
  }

  async list(request: PageRequest, caller: Caller): Promise<Page<object>> {
    const { items, next } = await readPage<Row>(request, {
      keys: NAME,
      keyOf: ({ name }) => name ?? '',
      read: (after = '', limit) => this.select({ after, limit }),
    });
    return { items: await this.present(items, caller), next };
  }

  async get(name: string, caller: Caller): Promise<object> {
    const [view] = await this.present([await this.load(name)], caller);
    return view;
  }

  put(name: string, body: JsonObject, write: Write): Promise<Put> {
    return this.putWith(name, write, (catalog, faults) => this.withBody(catalog, name, body, faults, write.caller));
  }

  patch(name: string, patch: JsonObject, write: Write): Promise<object> {
    return this.edit(name, write, (catalog) => {
      const body = this.bodyOf(this.require(catalog, name), referencesOf(catalog));
      return this.withBody(catalog, name, mergePatch(body, patch), new Faults(), write.caller);
    });
  }

  async delete(name: string, write: Write): Promise<void> {
    await applyEdit(this.options, (catalog) => this.without(catalog, this.require(catalog, name)), write);
  }

  protected async putWith(
    name: string,
    write: Write,
    edit: (catalog: Catalog, faults: Faults) => Catalog,
  ): Promise<Put> {
    let created = false;
    const view = await this.edit(name, write, (catalog) => {
      const faults = new Faults();
      checkName(name, faults);
      created = !write.dryRun && !this.find(catalog, name);
      return edit(catalog, faults);
    });
    return { created, view };
  }

  protected async edit(name: string, write: Write, edit: (catalog: Catalog) => Catalog): Promise<object> {
    const catalog = await applyEdit(this.options, edit, write);
    const row = this.require(catalog, name);
    const [view] = await this.present([row], write.caller, referencesOf(catalog));
    return write.dryRun ? { ...view, ...(await this.previewOf?.(row, catalog)) } : view;
  }

  protected load(name: string): Promise<Row> {
    return loadNamed(this.kind, name, (selection) => this.select(selection));
  }

  protected find(catalog: Catalog, name: string): Row | undefined {
    return this.rowsOf(catalog).find((row) => row.name === name);
  }

  protected require(catalog: Catalog, name: string): Row {
    return this.find(catalog, name) ?? refuseMissing(this.kind, name);
  }

  protected refuseIfUsed({ name }: Row, users: Record<string, readonly Named[]>): void {
    const names = Object.entries(users).flatMap(([kind, rows]) => rows.map((row) => `the ${kind} "${row.name}"`));
    if (names.length === 0) return;
    throw new MillraceError('IN_USE', `The ${this.kind} "${name}" is in use by ${someOf(names, MAX_USERS_NAMED)}.`);
  }

  private async present(rows: readonly Row[], caller: Caller, known?: References): Promise<object[]> {
    const references =
      known ??
      referencesOf({
        connections: await this.store.connectionsById(rows.flatMap(connectionsUsedBy)),
        topics: await this.store.allTopics(),
      });
    const statuses = (await this.statusOf?.(rows, references, caller)) ?? [];
    return rows.map((row, index) => ({ name: row.name, ...this.bodyOf(row, references), ...statuses[index] }));
  }
}

export function replacing<Row>(rows: readonly Row[], old: Row | undefined, row?: Row): Row[] {
  return [...rows.filter((other) => other !== old), ...(row ? [row] : [])];
}
