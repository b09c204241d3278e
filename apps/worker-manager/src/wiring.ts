import { builtInConnectors as connectors } from '@millrace/built-in-connectors';
import { APP_SETTINGS, hostModules, loadClusterModules, openStore, PumpsModule, runService } from '@millrace/service';

await runService({
  name: 'worker-manager',
  defaultPort: 8423,
  settings: APP_SETTINGS['worker-manager'],
  async start(service, settings) {
    const { ControlModule, EventLoopsModule, KafkaModule, RouteModule, SubscriptionsModule } =
      await loadClusterModules();
    await hostModules(service, await openStore(service, settings.store), [
      KafkaModule.register(settings.kafka),
      ControlModule,
      RouteModule,
      EventLoopsModule.register(settings.kafka),
      SubscriptionsModule.register(settings.worker),
      PumpsModule.register({ topology: 'cluster', accepts: ['deliver'], connectors, settings: settings.pumps }),
    ]);
  },
});
