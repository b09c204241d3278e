import { describe } from '@jest/globals';
import { FULL_SIZE } from '@millrace/testing';
import { administeringCases } from './console/administering';
import { clusterCases } from './console/cluster';
import { editingCases, staleEditCases } from './console/editing';
import { formCases } from './console/forms';
import { guideCases } from './console/guide';
import { operatingCases } from './console/operating';
import { otherSystemCases } from './console/other-systems';
import { rowCases } from './console/rows';
import { ConsoleRig } from './support/console-rig';

describe('the console, in a browser', () => {
  const site = new ConsoleRig({ env: { MILLRACE_CONNECTORS: 'salesforce' } });

  guideCases(site);
  editingCases(site);
  if (FULL_SIZE) staleEditCases(site);
  formCases(site);
  operatingCases(site);
  rowCases(site);
  administeringCases(site);
  if (FULL_SIZE) otherSystemCases(site);

  site.rig.testLogs();
});

if (FULL_SIZE) describe('the console of a cluster', () => clusterCases(new ConsoleRig({}, 'cluster')));
