import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Metafile } from 'esbuild';

// The repository's root is three folders up, from this source file and from a bundle in dist/apps alike.
export const BUILT_APPS = fileURLToPath(new URL('../../../dist/apps', import.meta.url));

/** Those that a chunk of a built app holds or loads, with the chunks that it imports statically. */
export function packagesLoadedBy(app: string, chunk: string): string[] {
  const { outputs } = JSON.parse(readFileSync(join(BUILT_APPS, app, 'metafile.json'), 'utf8')) as Metafile;
  const chunks = new Set([`dist/apps/${app}/${chunk}`]);
  const packages = new Set<string>();
  for (const name of chunks) {
    for (const { path, kind, external } of outputs[name].imports)
      if (kind !== 'dynamic-import' && !isBuiltin(path)) (external ? packages : chunks).add(path);
    for (const path of Object.keys(outputs[name].inputs)) {
      const held = /^(?:node_modules\/((?:@[^/]+\/)?[^/]+)\/)+/.exec(path);
      if (held) packages.add(held[1]);
    }
  }
  return [...packages];
}
