import { defineSource } from '@millrace/connector-kit';
import type { Connectors } from '@millrace/contracts';
import { mongodbConnection } from './connection/connection-type';
import { mongodbLookup } from './lookup/connector';
import { mongodbDefinition } from './source/definition';
import { mongodbDiscovery } from './source/discovery';

export const mongodbConnectors: Connectors = {
  connections: [{ ...mongodbConnection, discovery: mongodbDiscovery }],
  sources: [defineSource(mongodbDefinition)],
  destinations: [],
  lookups: [mongodbLookup],
};
