import { describe } from '@jest/globals';
import { ConsoleRig } from './support/console-rig';

describe('the console, in a browser', () => {
  const site = new ConsoleRig({ env: { MILLRACE_CONNECTORS: 'salesforce' } });

  site.rig.testLogs();
});
