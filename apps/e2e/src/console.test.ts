import { describe } from '@jest/globals';
import { editingCases } from './console/editing';
import { formCases } from './console/forms';
import { guideCases } from './console/guide';
import { ConsoleRig } from './support/console-rig';

describe('the console, in a browser', () => {
  const site = new ConsoleRig({ env: { MILLRACE_CONNECTORS: 'salesforce' } });

  guideCases(site);
  editingCases(site);
  formCases(site);

  site.rig.testLogs();
});
