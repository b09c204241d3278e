export type { Imported, Omission, Variable } from './draft';
export { importFiles } from './import-files';
export { ImportRefusal } from './refusal';
