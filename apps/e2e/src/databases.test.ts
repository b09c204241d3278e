import { describe } from '@jest/globals';
import { ROUTES } from '@millrace/testing';
import { manyTableCases } from './databases/many-tables';
import { silentChangeCases } from './databases/silent-changes';
import { constraintCases } from './databases/constraints';
import { madeTableCases } from './databases/made-tables';
import { schemaChangeCases } from './databases/schema-changes';
import { backfillCases } from './databases/backfill';
import { pgbenchCases } from './databases/pgbench';
import { replayCases } from './databases/replays';
import { resetToTimeCases } from './databases/reset-to-time';
import { sequenceCases } from './databases/sequences';
import { verifyMirrorCases } from './databases/verify-mirrors';
import { verifyShapeCases } from './databases/verify-shapes';
import { playsAll } from './support/coverage';
import { Rig } from './support/rig';

describe.each(ROUTES)('whole databases on the %s route', (route) => {
  const rig = new Rig(route);

  schemaChangeCases(rig);
  backfillCases(rig);
  replayCases(rig);
  resetToTimeCases(rig);
  verifyMirrorCases(rig);
  sequenceCases(rig);
  if (playsAll(rig)) {
    manyTableCases(rig);
    silentChangeCases(rig);
    madeTableCases(rig);
    constraintCases(rig);
    verifyShapeCases(rig);
    pgbenchCases(rig);
  }
  rig.testLogs();
});
