import type { Source } from '@millrace/config-file';
import { importListenerRows } from './cinchy/listeners';
import { readListenerTable } from './cinchy/table';
import { importConnectors } from './debezium/connectors';
import { readJson, readProperties } from './debezium/files';
import { Draft, type Imported } from './draft';

export interface ImportOptions {
  /** Takes over each Debezium connector's slot and publication. */
  readonly adopt?: boolean;
}

const isJson = ({ text }: Source): boolean => /^\s*[{[]/.test(text);
const isTable = (source: Source): boolean =>
  /\.[ct]sv$/i.test(source.file) || (!isJson(source) && /event.?connector.?type/i.test(source.text.slice(0, 4096)));

/** Turns Debezium's and Cinchy's configs into one config file. Throws an `ImportRefusal`. */
export function importFiles(files: readonly Source[], options: ImportOptions = {}): Imported {
  const draft = new Draft();
  const tables = files.filter(isTable);
  const connectors = files
    .filter((file) => !tables.includes(file))
    .flatMap((file) => (isJson(file) ? readJson(file, draft) : readProperties(file, draft)));
  importConnectors(connectors, draft, options.adopt ?? false);
  importListenerRows(
    tables.flatMap((file) => readListenerTable(file, draft)),
    draft,
  );
  return draft.finish();
}
