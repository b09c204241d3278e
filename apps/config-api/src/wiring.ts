import { AdminApiModule, installReaderOf, mountAdminApi, type AdminApiSettings } from '@millrace/admin-api';
import { builtInConnectors as connectors } from '@millrace/built-in-connectors';
import { KafkaClient } from '@millrace/kafka';
import { KafkaRoute } from '@millrace/kafka-route';
import { APP_SETTINGS, exportStatus, hostApi, loadClusterModules, openStore, runService } from '@millrace/service';
import { RegistryReader } from '@millrace/subscription-registry';

await runService({
  name: 'config-api',
  defaultPort: 8420,
  settings: APP_SETTINGS['config-api'],
  async start(service, settings) {
    const { ControlModule, KafkaModule } = await loadClusterModules();
    const store = await openStore(service, settings.store);
    const { namespace, defaultTopicPartitions } = service.settings;
    const registry = new RegistryReader(settings.registry, namespace);
    service.onClose(() => Promise.resolve(registry.close()));
    const kafka = new KafkaClient({ ...settings.kafka, clientId: service.name }, service.logger);
    service.onClose(() => Promise.resolve(kafka.close()));
    const api: AdminApiSettings = {
      store,
      connectors,
      topology: 'cluster',
      adminToken: settings.api.adminToken,
      namespace,
      defaultTopicPartitions,
      workerThreads: settings.registry.threads,
      workers: () => registry.workers(),
      route: new KafkaRoute({ kafka, namespace, storeId: store.runtime.storeId, defaultTopicPartitions }),
    };
    const modules = [KafkaModule.register(settings.kafka), ControlModule, AdminApiModule.register(api)];
    exportStatus(service, store.runtime, installReaderOf(api));
    await hostApi(service, store, modules, mountAdminApi);
  },
});
