import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

// Both this file and an app's bundle lie three folders deep in the package.
const inPackage = (path: string): string => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const BUILT_CONSOLE = inPackage('dist/apps/console');

export async function readVersion(): Promise<string> {
  return (JSON.parse(await readFile(inPackage('package.json'), 'utf8')) as { version: string }).version;
}
