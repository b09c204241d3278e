export type { Imported, Omission, Variable } from './draft';
export { importFiles, type ImportOptions } from './import-files';
export { ImportRefusal } from './refusal';
