import { describe } from '@jest/globals';
import { ROUTES } from '@millrace/testing';
import { kafkaSourceCases } from './connectors/kafka-source';
import { lookupCases } from './connectors/lookups';
import { mongodbCases } from './connectors/mongodb';
import { appCases } from './connectors/apps';
import { httpCases } from './connectors/http';
import { salesforceCases } from './connectors/salesforce';
import { pollingCases } from './connectors/polling';
import { sourceCases } from './connectors/sources';
import { debeziumCases } from './connectors/debezium';
import { kafkaDestinationCases } from './connectors/kafka-destination';
import { discoveryCases } from './connectors/discovery';
import { tailCases } from './connectors/tail';
import { Rig } from './support/rig';

describe.each(ROUTES)('connectors on the %s route', (route) => {
  const rig = new Rig(route, { env: { MILLRACE_DEFAULT_TOPIC_PARTITIONS: '1', MILLRACE_CONNECTORS: 'salesforce' } });

  kafkaSourceCases(rig);
  lookupCases(rig);
  mongodbCases(rig);
  appCases(rig);
  httpCases(rig);
  salesforceCases(rig);
  pollingCases(rig);
  sourceCases(rig);
  kafkaDestinationCases(rig);
  debeziumCases(rig);
  tailCases(rig);
  discoveryCases(rig);

  rig.testLogs();
});
