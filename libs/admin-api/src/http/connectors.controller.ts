import type { Connector } from '@millrace/api-client';
import { findRegistered, type ConnectorKind } from '@millrace/contracts';
import { Controller, Delete, Get, Inject, Param } from '@nestjs/common';
import type { Caller } from '../caller';
import type { Schema } from '../input/connector-schema';
import { LOOKUP_RULES_SCHEMA } from '../input/lookup-input';
import { ADMIN_API_OPTIONS, type AdminApiOptions } from '../options';
import type { Page } from '../resources/page';
import { Operation } from './operation';
import { Acting } from './query';

@Controller('v1/connectors')
export class ConnectorsController {
  constructor(@Inject(ADMIN_API_OPTIONS) private readonly options: AdminApiOptions) {}

  @Get()
  @Operation({
    summary: 'Lists the types of connection, source, destination and lookup, with their schemas',
    role: 'viewer',
    gives: 'ConnectorPage',
  })
  list(): Page<Connector> {
    const { connections, sources, destinations, lookups = [] } = this.options.connectors;
    const items: Connector[] = [
      ...connections.map(({ type, schema }) => ({ kind: 'connection' as const, type, schema })),
      ...sources.map(({ type, aliases, connectionTypes, schema }) => ({
        kind: 'source' as const,
        type,
        aliases,
        connectionTypes,
        discovers: connections.some(({ discovery }) => discovery?.sourceType === type),
        schema,
      })),
      ...destinations.map((destination) => ({
        kind: 'destination' as const,
        type: destination.type,
        connectionType: destination.connectionType,
        takesEvents: destination.eventTermsOf !== undefined,
        schema: destination.schema,
      })),
      ...lookups.map(({ connectionType, schema }: { connectionType: string; schema: Schema }) => ({
        kind: 'lookup' as const,
        type: connectionType,
        connectionType,
        schema: { ...schema, properties: { ...schema.properties, ...LOOKUP_RULES_SCHEMA.properties } },
      })),
    ];
    return { items: items.map((item) => ({ ...item, app: this.appOf(item) })), next: null };
  }

  @Delete(':type')
  @Operation({ summary: 'Forgets a type of a connector app that has been stopped for good', role: 'admin' })
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- It refuses a dryRun, which would be ignored.
  delete(@Param('type') type: string, @Acting() _caller: Caller): Promise<void> {
    return this.options.store.connectorTypes.forget(type);
  }

  private appOf({ kind, type }: Connector): Connector['app'] {
    const registered = findRegistered(this.options.apps.registered, kind as ConnectorKind, type);
    return registered && { name: registered.app, running: registered.running };
  }
}
