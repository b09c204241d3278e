import { builtInConnectors } from '@millrace/built-in-connectors';
import type { ConnectorApp } from '@millrace/contracts';
import { withApps } from '@millrace/runtime';
import { JobsModule } from '../modules/jobs.module';
import { PumpsModule } from '../modules/pumps.module';
import { hostModules } from '../process/nest-host';
import { openStore } from '../process/open-store';
import { runService } from '../process/run-service';
import { APP_SETTINGS } from '../settings/apps';
import { serveApps } from './serve-apps';

const topology = 'cluster';

/** A connector app's whole life in a cluster. Its pumps run on the main thread, where its code is. */
export function runConnectorApp(app: ConnectorApp, { defaultPort = 8430 } = {}): Promise<never> {
  return runService({
    name: `${app.name}-connector`,
    defaultPort,
    settings: APP_SETTINGS['connector apps'],
    async start(service, settings) {
      const connectors = await withApps(builtInConnectors, [app]);
      const { ControlModule, KafkaModule, RouteModule } = await import('../modules/cluster-modules');
      const store = await openStore(service, settings.store);
      const appTypes = await serveApps(service, store, connectors, [app]);
      await hostModules(service, store, [
        KafkaModule.register(settings.kafka),
        ControlModule,
        RouteModule,
        JobsModule.register({ topology, connectors, sources: app.sources ?? [] }),
        PumpsModule.register({
          topology,
          accepts: ['listen', 'deliver', 'direct'],
          appTypes,
          isConnectorApp: true,
          connectors,
          settings: settings.pumps,
        }),
      ]);
    },
  });
}
