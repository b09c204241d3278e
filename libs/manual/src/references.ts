import { alertReference } from './alert-reference';
import { errorReference } from './error-reference';
import { metricReference } from './metric-reference';

/** What stands between `<!-- generated: NAME -->` and `<!-- /generated -->` in a page. `npm run docs` writes it. */
export const REFERENCES: Record<string, () => string> = {
  alerts: alertReference,
  errors: errorReference,
  metrics: metricReference,
};
