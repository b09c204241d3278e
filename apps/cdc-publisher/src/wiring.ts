import { builtInConnectors as connectors } from '@millrace/built-in-connectors';
import { APP_SETTINGS, hostModules, loadClusterModules, openStore, PumpsModule, runService } from '@millrace/service';

await runService({
  name: 'cdc-publisher',
  defaultPort: 8421,
  settings: APP_SETTINGS['cdc-publisher'],
  async start(service, settings) {
    const { ControlModule, EventLoopsModule, KafkaModule, RouteModule } = await loadClusterModules();
    await hostModules(service, await openStore(service, settings.store), [
      KafkaModule.register(settings.kafka),
      ControlModule,
      RouteModule,
      EventLoopsModule.register(settings.kafka),
      PumpsModule.register({ topology: 'cluster', accepts: ['capture'], connectors, settings: settings.pumps }),
    ]);
  },
});
