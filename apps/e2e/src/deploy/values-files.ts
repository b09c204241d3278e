import { join } from 'node:path';
import { CHART, render } from '@millrace/local-pods';
import { REPOSITORY } from '@millrace/testing';

const ofTests = (name: string) => join(REPOSITORY, 'apps/e2e/src/deploy/values', `${name}.yaml`);

export const VALUES_FILES = {
  default: join(CHART, 'values.yaml'),
  trial: join(CHART, 'values-trial.yaml'),
  standalone: ofTests('standalone'),
  everything: ofTests('everything'),
  oauth: ofTests('oauth'),
};
export type ValuesName = keyof typeof VALUES_FILES;
export const VALUES_NAMES = Object.keys(VALUES_FILES) as ValuesName[];

const rendered = new Map<string, Promise<any[]>>();

export function manifestsOf(name: ValuesName) {
  if (!rendered.has(name)) rendered.set(name, render({}, ['--values', VALUES_FILES[name]]));
  return rendered.get(name);
}

export const ofKind = (manifests: any[], ...kinds: string[]) => manifests.filter(({ kind }) => kinds.includes(kind));

/** By app. */
export async function deploymentsOf(name: ValuesName): Promise<Record<string, any>> {
  const deployments = ofKind(await manifestsOf(name), 'Deployment');
  return Object.fromEntries(deployments.map((one) => [one.metadata.labels['app.kubernetes.io/component'], one.spec]));
}
