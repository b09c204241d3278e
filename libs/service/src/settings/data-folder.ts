import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { FORMAT_VERSIONS, messageOf, MillraceError, requireKnownFormat } from '@millrace/contracts';

/** Call it before anything else in the folder is read or written. A folder without the file `format` has format 1. */
export function openDataFolder(folder: string): void {
  const path = resolve(folder, 'format');
  try {
    const text = existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
    if (text !== undefined && !/^\d+$/.test(text)) throw new Error('its file "format" must hold a whole number');
    requireKnownFormat('dataFolder', Number(text ?? 1), `The data folder ${resolve(folder)}`);
    if (Number(text) === FORMAT_VERSIONS.dataFolder) return;
    mkdirSync(folder, { recursive: true });
    const draft = `${path}.${process.pid}`;
    writeFileSync(draft, `${FORMAT_VERSIONS.dataFolder}\n`, { flush: true });
    renameSync(draft, path);
  } catch (error) {
    if (error instanceof MillraceError) throw error;
    throw new MillraceError('DATA_DIR_UNUSABLE', `Cannot use the data folder ${resolve(folder)}: ${messageOf(error)}`);
  }
}
