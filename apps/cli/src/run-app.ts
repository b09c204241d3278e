import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MillraceError } from '@millrace/contracts';
import { BUILT_APPS, bundledConnectorApps } from './load-apps';
import type { Context } from './shell/command';

const CLUSTER_APPS = ['config-api', 'cdc-publisher', 'listener-manager', 'worker-manager'];

/** In this process, so that signals reach the app itself. It ends the process when it stops. */
export async function runApp(_: Context, { app }: { app: string }): Promise<void> {
  const apps = [...CLUSTER_APPS, ...bundledConnectorApps()];
  if (!apps.includes(app))
    throw new MillraceError('NOT_FOUND', `There is no app "${app}".`, { fix: `Name one of ${apps.join(', ')}.` });
  await import(pathToFileURL(join(BUILT_APPS, app, 'main.js')).href);
}
