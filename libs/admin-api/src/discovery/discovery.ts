import type { CheckReport, DiscoveredTable, Page, SourceTable, TablePage, TableQuery } from '@millrace/api-client';
import {
  AS_DESTINATION,
  keyNamesOf,
  plainColumnsOf,
  type Check,
  type ConnectionAttributes,
  type ConnectionType,
  failedCheck,
  findConnector,
  type FoundTable,
  type JsonObject,
  MillraceError,
  ProblemList,
  problemOf,
} from '@millrace/contracts';
import { resourceNameOf } from '@millrace/runtime';
import { type Caller, requireRole } from '../caller';
import { Faults } from '../input/faults';
import { findType } from '../input/references';
import { type AdminApiOptions, environmentOf } from '../options';
import { Connections } from '../resources/connections';
import { loadListener } from '../resources/listener-pump';
import { loadNamed } from '../resources/names';
import { inTime } from './in-time';
import { keyOfTable, pageOfTables } from './table-page';

/** A stored connection, or with a `draft` that is not empty, the one that a PUT of that would leave. */
export interface Target {
  readonly name: string;
  readonly draft: JsonObject;
  readonly caller: Caller;
}

interface Reached {
  readonly id: string;
  readonly type: ConnectionType;
  readonly attributes: ConnectionAttributes;
}

function present({ replicaIdentity, obstacle, ...table }: FoundTable): DiscoveredTable {
  return {
    ...table,
    columns: plainColumnsOf(table),
    replicaIdentity: replicaIdentity ?? null,
    obstacle: obstacle ? { code: obstacle.code, message: obstacle.message, fix: obstacle.fix } : null,
  };
}

/** Looks into users' servers, and changes nothing there or in the store. */
export class Discovery {
  constructor(private readonly options: AdminApiOptions) {}

  async check(target: Target, purpose: string | undefined): Promise<CheckReport> {
    const uses = purpose === undefined ? undefined : [this.readPurpose(purpose)];
    const checks = await this.reach(target).then(
      async ({ id, type, attributes }) =>
        type.check(attributes, uses ?? (await this.options.store.admin.sourceTypesOn(id))),
      (error: unknown): Check[] => {
        if (problemOf(error).code !== 'SECRET_UNREADABLE') throw error;
        return [failedCheck('secrets', error)];
      },
    );
    return { ok: checks.every(({ status }) => status !== 'failed'), checks };
  }

  async tablesAt(target: Target, query: TableQuery): Promise<TablePage> {
    const { type, attributes } = await this.reach(target);
    const { discovery } = type;
    if (!discovery) {
      const fix = "Name what to read in the listener's topic. GET /v1/connectors gives its schema.";
      throw new MillraceError('INVALID_CONFIG', `A ${type.type} connection has no list of tables.`, { fix });
    }
    return inTime(async (signal) => {
      const directory = await discovery.open(attributes, signal);
      signal.addEventListener('abort', () => directory.close());
      if (signal.aborted) directory.close();
      const { items, ...page } = await pageOfTables(await directory.names(), query);
      const found = new Map((await directory.describe(items)).map((table) => [keyOfTable(table), table]));
      const tables = items.flatMap((name) => found.get(keyOfTable(name)) ?? []);
      return { items: tables.map(present), ...page, eventConnectorType: discovery.sourceType };
    });
  }

  /** It need never have been enabled. */
  async tablesOf(name: string, query: TableQuery): Promise<Page<SourceTable>> {
    const { store, connectors } = this.options;
    const listener = await loadListener(this.options, name);
    const [sync] = await store.admin.syncs({ name: listener.syncName });
    const footprint = {
      connection: await store.runtime.connectionAttributes(listener.connectionId),
      resourceName: resourceNameOf(environmentOf(this.options), listener, listener.route === 'direct'),
      rules: sync?.rules,
    };
    const source = findConnector(connectors.sources, listener.sourceType);
    const problems = new ProblemList(false);
    const facts = await inTime(() => source.check(footprint, listener.topic, problems));
    problems.throwIfAny();
    const tables = facts.map(({ shape }) => ({
      schema: shape.schema,
      name: shape.name,
      columns: plainColumnsOf(shape),
      key: keyNamesOf(shape),
    }));
    const { items, next } = await pageOfTables(tables, query);
    return { items, next };
  }

  private readPurpose(purpose: string): string {
    const faults = new Faults();
    const found = findType([...this.options.connectors.sources, { type: AS_DESTINATION }], purpose, 'for', faults);
    faults.throwIfAny();
    return found!.type;
  }

  private async reach({ name, draft, caller }: Target): Promise<Reached> {
    const { store, connectors } = this.options;
    if (Object.keys(draft).length === 0) {
      const { id, type } = await loadNamed('connection', name, (selection) => store.admin.connections(selection));
      const attributes = await store.runtime.connectionAttributes(id);
      return { id, type: findConnector(connectors.connections, type), attributes };
    }
    requireRole(caller, 'admin', "Giving a connection's attributes");
    const read = new Connections(this.options).read(await store.admin.catalog(), name, draft, new Faults());
    const type = findConnector(connectors.connections, read.type);
    const attributes = await store.admin.readSecretRefs(read.attributes);
    await type.validate(attributes);
    return { id: read.id, type, attributes };
  }
}
