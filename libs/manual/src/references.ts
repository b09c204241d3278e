import { COMMAND_MEANINGS, SECURITY_MEANINGS } from '@millrace/service';
import { alertReference } from './alert-reference';
import { errorReference } from './error-reference';
import { layersReference } from './layers-reference';
import { metricReference } from './metric-reference';
import { meaningsTable, settingsReference } from './settings-reference';

/** What stands between `<!-- generated: NAME -->` and `<!-- /generated -->` in a page. `npm run docs` writes it. */
export const REFERENCES: Record<string, () => string> = {
  alerts: alertReference,
  errors: errorReference,
  metrics: metricReference,
  layers: layersReference,
  settings: settingsReference,
  'security settings': () => meaningsTable(SECURITY_MEANINGS),
  'command settings': () => meaningsTable(COMMAND_MEANINGS),
};
