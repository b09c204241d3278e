import { describe } from '@jest/globals';
import { ROUTES } from '@millrace/testing';
import { jobCrashCases } from './databases/job-crashes';
import { absentWorkerCase } from './monitoring/cases';
import { backPressureCases } from './resilience/back-pressure';
import { brokerCases } from './resilience/broker';
import { crashCases } from './resilience/crashes';
import { resourceCases } from './resilience/resources';
import { auditCrashCases } from './shaping/audit-crashes';
import { Rig } from './support/rig';

describe.each(ROUTES)('under strain on the %s route', (route) => {
  const rig = new Rig(route, { exclusive: true });

  // First, while the broker is new.
  if (route === 'cluster') brokerCases(rig);
  backPressureCases(rig);
  if (route === 'cluster') absentWorkerCase(rig);
  crashCases(rig);
  auditCrashCases(rig);
  jobCrashCases(rig);
  resourceCases(rig);
  rig.testLogs();
});
