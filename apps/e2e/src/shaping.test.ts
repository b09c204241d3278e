import { describe } from '@jest/globals';
import { ROUTES } from '@millrace/testing';
import { auditCases } from './shaping/audit';
import { constantCases } from './shaping/constants';
import { eventFilterCases } from './shaping/event-filters';
import { fieldCases } from './shaping/fields';
import { manualCases } from './shaping/manual';
import { mappingCases } from './shaping/mappings';
import { ruleCases } from './shaping/rules';
import { setFilterCases } from './shaping/set-filters';
import { playsAll } from './support/coverage';
import { Rig } from './support/rig';

describe.each(ROUTES)('shaping on the %s route', (route) => {
  const rig = new Rig(route, { env: { MILLRACE_DEFAULT_TOPIC_PARTITIONS: '1' } });

  setFilterCases(rig);
  eventFilterCases(rig);
  fieldCases(rig);
  auditCases(rig);
  if (playsAll(rig)) {
    constantCases(rig);
    mappingCases(rig);
    ruleCases(rig);
    manualCases(rig);
  }
  rig.testLogs();
});
