import { describe } from '@jest/globals';
import { ROUTES } from '@millrace/testing';
import { adoptionCases } from './behaviour/adoption';
import { badInputCases } from './behaviour/bad-input';
import { copyCases } from './behaviour/copy';
import { destinationCases } from './behaviour/destination';
import { failoverCases } from './behaviour/failover';
import { footprintCases } from './behaviour/footprint';
import { gapCases } from './behaviour/gaps';
import { guardingCases } from './behaviour/guarding';
import { kafkaGapCases } from './behaviour/kafka-gaps';
import { keyCases } from './behaviour/keys';
import { lifecycleCases } from './behaviour/lifecycle';
import { ownershipCases } from './behaviour/ownership';
import { rowCases } from './behaviour/rows';
import { streamCases } from './behaviour/stream';
import { valueCases } from './behaviour/values';
import { monitoringCases } from './monitoring/cases';
import { playsAll } from './support/coverage';
import { Rig } from './support/rig';

describe.each(ROUTES)('on the %s route', (route) => {
  // The cases run side by side on one partition, so each also shows that the others' troubles do not reach it.
  const rig = new Rig(route, { env: { MILLRACE_DEFAULT_TOPIC_PARTITIONS: '1' } });

  monitoringCases(rig);
  streamCases(rig);
  footprintCases(rig);
  copyCases(rig);
  gapCases(rig);
  failoverCases(rig);
  if (route === 'cluster') kafkaGapCases(rig);
  guardingCases(rig);
  adoptionCases(rig);
  lifecycleCases(rig);
  destinationCases(rig);
  valueCases(rig);
  if (playsAll(rig)) {
    ownershipCases(rig);
    rowCases(rig);
    keyCases(rig);
    badInputCases(rig);
  }
  rig.testLogs();
});
