import { builtInConnectors as connectors } from '@millrace/built-in-connectors';
import {
  APP_SETTINGS,
  hostModules,
  JobsModule,
  loadClusterModules,
  openStore,
  PumpsModule,
  runService,
} from '@millrace/service';

await runService({
  name: 'listener-manager',
  defaultPort: 8422,
  settings: APP_SETTINGS['listener-manager'],
  async start(service, settings) {
    const { ControlModule, EventLoopsModule, KafkaModule, RouteModule } = await loadClusterModules();
    await hostModules(service, await openStore(service, settings.store), [
      KafkaModule.register(settings.kafka),
      ControlModule,
      RouteModule,
      EventLoopsModule.register(settings.kafka),
      JobsModule.register({ topology: 'cluster', connectors }),
      PumpsModule.register({
        topology: 'cluster',
        accepts: ['listen', 'direct'],
        connectors,
        settings: settings.pumps,
      }),
    ]);
  },
});
