import type { Footprint, MillraceError, TableName } from '@millrace/contracts';
import { quoteName, type Session } from '@millrace/postgres-client';
import { logSettingsOf, ownNamesOf, publicationNamesOf, type LogSettings } from './log-settings';
import { findMade, readMembers, readPublications, type PublicationRow } from './publication-catalog';
import {
  EVERY_OPERATION,
  anothersPublication,
  membershipIn,
  misfitOf,
  missingPublication,
  unownedAmong,
  type Published,
} from './publication-fit';
import { alterMembers, alterMembersSql, createPublicationSql, optionsOf } from './publication-sql';
import { Slot } from './slot';

export type { Published };

/**
 * What a footprint's slot is read through: a DBA's publication, which is only ever read, or two of our own. Those start
 * empty, so that no table is published unchecked. One has only inserts, as any more would break a keyless table's updates.
 */
export class Publication {
  private readonly names: readonly string[];
  private readonly settings: LogSettings;
  private readonly mark: string;

  constructor(
    private readonly session: Session,
    private readonly footprint: Footprint,
  ) {
    this.settings = logSettingsOf(footprint);
    this.names = publicationNamesOf(footprint);
    this.mark = `Made by Millrace for ${footprint.resourceName}`;
  }

  get shownName(): string {
    return this.settings.publication;
  }

  /** Differs once either was dropped and made again. Absent while one is missing. */
  async id(): Promise<string | undefined> {
    const found = (await this.read()).filter((row) => !this.settings.manages || this.isOurs(row));
    return found.length === this.names.length ? found.map(({ id }) => id).join('/') : undefined;
  }

  /** Whether tables may be added, and markers will come back. */
  async isReady(): Promise<boolean> {
    const slot = await new Slot(this.session, this.settings.slot).state();
    return Boolean(slot?.isInThisDatabase && slot.confirmed && !slot.invalidated && (await this.id()));
  }

  /** By table id. A value stays the same for just as long as every wanted change of the table is published whole. */
  async memberships(tables: readonly Published[]): Promise<Map<string, string>> {
    const found = await this.read(tables);
    return byTableId(tables, (published) =>
      membershipIn(
        found.find(({ name }) => name === this.nameFor(published)),
        published,
      ),
    );
  }

  async listsAny(tableIds: readonly string[]): Promise<boolean> {
    const found = await readPublications(this.session, this.names, tableIds);
    return found.some(({ tables }) => Object.keys(tables).length > 0);
  }

  /** By table id: why it cannot be published. Changes nothing. */
  async obstacles(tables: readonly Published[]): Promise<Map<string, MillraceError>> {
    if (this.settings.manages) {
      const members = await this.memberships(tables);
      const toAdd = tables.map(({ table }) => table).filter(({ id }) => !members.has(id));
      return unownedAmong(this.session, toAdd);
    }
    const [found] = await this.read(tables);
    return byTableId(tables, (published) =>
      found ? misfitOf(found, published) : missingPublication(this.shownName, published.table),
    );
  }

  /** Gives the memberships. A table that has gone meanwhile, or that a DBA's publication lacks, has none. */
  async add(tables: readonly Published[]): Promise<Map<string, string>> {
    for (const row of await this.own(tables)) {
      const operations = this.operationsOf(row.name);
      if (!row.viaRoot || row.operations.join() !== operations.join()) {
        await this.session.query(`alter publication ${quoteName(row.name)} set ${optionsOf(operations)}`);
      }
      const absent = tables
        .filter((published) => this.nameFor(published) === row.name && !row.tables[published.table.id])
        .map(({ table }) => table);
      const narrowed = absent.filter(({ id }) => id in row.tables);
      await alterMembers(this.session, row.name, 'DROP', narrowed);
      await alterMembers(this.session, row.name, 'ADD', absent);
    }
    return this.memberships(tables);
  }

  /** Withdraws what has lost its key, and what is not wanted. That is asked last, so a table just added is never taken out. */
  async prune(wanted: () => Promise<(table: TableName) => boolean>): Promise<void> {
    for (const { name } of await this.own()) {
      const members = await readMembers(this.session, name);
      const harmful = members.filter(({ breaksWrites }) => breaksWrites);
      await alterMembers(this.session, name, 'DROP', harmful);
      if (members.length === harmful.length) continue;
      const isWanted = await wanted();
      const unwanted = members.filter((member) => !member.breaksWrites && !isWanted(member));
      await alterMembers(this.session, name, 'DROP', unwanted);
    }
  }

  /** The statements that would make what is missing. Throws if that is not ours to make. */
  async creationSql(): Promise<string[]> {
    const found = await this.read();
    const absent = this.names.filter((name) => !found.some((row) => row.name === name));
    if (!this.settings.manages && absent.length > 0) throw missingPublication(this.shownName);
    const anothers = this.settings.manages && found.find((row) => !this.isOurs(row));
    if (anothers) throw anothersPublication(anothers);
    return absent.flatMap((name) => createPublicationSql(name, this.operationsOf(name), this.mark));
  }

  async additionSql(tables: readonly Published[]): Promise<string[]> {
    const members = await this.memberships(tables);
    return tables
      .filter(({ table }) => this.settings.manages && !members.has(table.id))
      .map((published) => alterMembersSql(this.nameFor(published), 'ADD', [published.table]));
  }

  /** Gives its id. Any that we made under a name that the connection no longer gives is dropped. */
  async create(): Promise<string> {
    const statements = await this.creationSql();
    await this.drop(this.names);
    if (statements.length > 0) await this.session.query(statements.join(' '));
    return (await this.id()) as string;
  }

  /** All that were made for the footprint, whatever its connection says now. */
  async drop(except: readonly string[] = []): Promise<void> {
    for (const name of await findMade(this.session, this.mark, ownNamesOf(this.footprint.resourceName))) {
      if (!except.includes(name)) await this.session.query(`drop publication if exists ${quoteName(name)}`);
    }
  }

  private read(tables: readonly Published[] = []): Promise<PublicationRow[]> {
    return readPublications(
      this.session,
      this.names,
      tables.map(({ table }) => table.id),
      !this.settings.manages,
    );
  }

  private async own(tables?: readonly Published[]): Promise<PublicationRow[]> {
    return this.settings.manages ? (await this.read(tables)).filter((row) => this.isOurs(row)) : [];
  }

  /** A name of our own making needs no comment, which a restore may have left out. */
  private isOurs({ name, comment }: PublicationRow): boolean {
    return comment === this.mark || ownNamesOf(this.footprint.resourceName).includes(name);
  }

  private nameFor({ insertsOnly }: Published): string {
    return insertsOnly ? this.settings.insertsPublication : this.settings.publication;
  }

  private operationsOf(name: string): readonly string[] {
    return name === this.settings.publication ? EVERY_OPERATION : ['insert'];
  }
}

function byTableId<T>(tables: readonly Published[], valueOf: (table: Published) => T | undefined): Map<string, T> {
  const entries = tables.map((published) => [published.table.id, valueOf(published)] as const);
  return new Map(entries.filter((entry): entry is [string, T] => entry[1] !== undefined));
}
