import { rmSync, writeFileSync } from 'node:fs';
import { transformFile } from '@swc/core';
import { build } from 'esbuild';
import { BUNDLED_PACKAGES } from './bundled-packages.mjs';
import { licensesOf } from './licenses.mjs';

/** esbuild emits no decorator metadata, which Nest and TypeORM read. */
const swc = {
  name: 'swc',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: (await transformFile(path, { sourceMaps: 'inline' })).code,
    })),
};

export async function bundle(entryPoints, outdir, { withPackages = true } = {}) {
  // Chunks are named by their content, so those of earlier builds would pile up.
  rmSync(outdir, { recursive: true, force: true });

  const { plugins = [], ...packageOptions } = withPackages ? BUNDLED_PACKAGES : { packages: 'external' };
  const { metafile } = await build({
    ...packageOptions,
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    sourcemap: true,
    sourcesContent: false,
    metafile: true,
    logLevel: 'warning',
    plugins: [...plugins, swc],
  });
  writeFileSync(`${outdir}/metafile.json`, JSON.stringify(metafile));
  if (withPackages) writeFileSync(`${outdir}/licenses.txt`, licensesOf(metafile));
}
