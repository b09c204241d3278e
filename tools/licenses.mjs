import { readdirSync, readFileSync } from 'node:fs';
import { manifestIn, packageFolderOf } from './bundled-packages.mjs';

function noticeOf(folder) {
  const { name, version } = manifestIn(folder);
  const named = (pattern) => readdirSync(folder).filter((file) => pattern.test(file));
  const licenses = named(/^(licen[sc]e|notice|copyright)/i);
  const files = licenses.length > 0 ? licenses : named(/^readme/i);
  return [`${name} ${version}`, ...files.map((file) => readFileSync(`${folder}/${file}`, 'utf8'))].join('\n\n');
}

/** The name, version and licence of each package that a bundle holds a part of. */
export function licensesOf({ outputs }) {
  const folders = Object.values(outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).flatMap((path) => packageFolderOf(path) ?? []),
  );
  return [...new Set(folders)]
    .sort()
    .map(noticeOf)
    .join(`\n${'-'.repeat(80)}\n`);
}
