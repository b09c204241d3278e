import { resolve } from 'node:path';
import { installReaderOf, mountAdminApi } from '@millrace/admin-api';
import { MillraceClient, signInLink } from '@millrace/api-client';
import { builtInConnectors } from '@millrace/built-in-connectors';
import { messageOf } from '@millrace/contracts';
import { collectGarbageSooner } from '@millrace/heap';
import { startPostgres } from '@millrace/local-servers';
import { withApps } from '@millrace/runtime';
import {
  APP_SETTINGS,
  exportStatus,
  hostApi,
  keptSecret,
  openStore,
  runService,
  serveApps,
  type Service,
} from '@millrace/service';
import { claimDataFolder } from './data-folder';
import { loadApp } from './load-apps';
import type { Context } from './shell/command';
import { standaloneModules } from './standalone-modules';

export async function start(context: Context, given: { connector?: string[]; file?: string[] }): Promise<never> {
  const { connector: connectorApps = [], file } = given;
  const applyFiles = file && (await (await import('./config/at-start')).filesToApply(context, file));
  return runService({
    name: 'millrace',
    defaultPort: 8420,
    settings: APP_SETTINGS.standalone,
    async start(service, { standalone, pumps, worker }) {
      const { dataDir } = standalone;
      const loaded = await Promise.all([...standalone.connectorApps, ...connectorApps].map(loadApp));
      const apps = [...new Set(loaded)];
      const connectors = await withApps(builtInConnectors, apps);
      await claimDataFolder(service, standalone);
      const adminToken = standalone.adminToken ?? keptAdminToken(service, resolve(dataDir, 'admin-token'));
      const secretKey = standalone.secretKey ?? keptSecret(resolve(dataDir, 'secret-key'));
      const databaseUrl = standalone.databaseUrl ?? (await startPrivateStore(service, resolve(dataDir, 'store')));
      const store = await openStore(service, { databaseUrl, databaseTls: standalone.databaseTls, secretKey });
      const appTypes = await serveApps(service, store, connectors, apps);
      const parts = { store, connectors, appTypes, adminToken, pumps, worker };
      const { apiOptions, api, work } = standaloneModules(service, parts);
      await applyFiles?.(apiOptions, service.logger);
      exportStatus(service, store.runtime, installReaderOf(apiOptions));
      await hostApi(service, store, [...api, ...work], mountAdminApi);
      collectGarbageSooner();
      // Anything else may be a log.
      if (process.stdout.isTTY)
        await printSignInLink(service, adminToken).catch((error: unknown) =>
          service.logger.warn({}, `No link to the console could be made: ${messageOf(error)}`),
        );
    },
  });
}

async function printSignInLink({ url }: Service, token: string): Promise<void> {
  const link = await signInLink(new MillraceClient({ url, token }));
  console.log(`\nOpen the console:\n  ${link}\nThe link signs you in, once. "millrace console" gives another.\n`);
}

function keptAdminToken({ logger }: Service, path: string): string {
  const token = keptSecret(path);
  logger.info({}, `The admin token is in ${path}`);
  return token;
}

async function startPrivateStore(service: Service, dataDir: string): Promise<string> {
  const postgres = await startPostgres({ dataDir, log: (message) => service.logger.info({}, message) });
  service.onClose(() => postgres.stop());
  return postgres.url;
}
