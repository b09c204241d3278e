import { errorReference } from './error-reference';

/** What stands between `<!-- generated: NAME -->` and `<!-- /generated -->` in a page. `npm run docs` writes it. */
export const REFERENCES: Record<string, () => string> = {
  errors: errorReference,
};
