import { join } from 'node:path';
import { findTool, NO_SERVERS } from '@millrace/local-servers';
import { REPOSITORY } from '@millrace/testing';
import { parseAllDocuments } from 'yaml';
import type { Manifest } from './manifests';
import { run } from './run';

export const CHART = join(REPOSITORY, 'deploy/helm/millrace');

let program: Promise<string> | undefined;

/** Runs it with `values` over those of any files in `args`. It knows no cluster, and none of the user's settings. */
export async function helm(args: readonly string[], values: object = {}): Promise<string> {
  program ??= findTool('helm');
  const env = { ...NO_SERVERS, HOME: '/nonexistent' };
  return run([await program, ...args, '--values', '-'], { env, input: JSON.stringify(values) });
}

/** The chart's manifests, for a release named millrace. */
export async function render(values: object, args: readonly string[] = []): Promise<Manifest[]> {
  const text = await helm(['template', 'millrace', CHART, '--namespace', 'millrace', ...args], values);
  return parseAllDocuments(text).flatMap((document) => {
    if (document.errors.length > 0) throw document.errors[0];
    return (document.toJS() as Manifest | null) ?? [];
  });
}
