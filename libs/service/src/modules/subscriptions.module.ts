import type { SubscriptionRegistry } from '@millrace/subscription-registry';
import { Module, type DynamicModule } from '@nestjs/common';
import type { EventLoops } from '../event-loops/event-loops';
import { Service } from '../process/service';
import type { WorkerSettings } from '../settings/groups';
import { EVENT_LOOPS, SUBSCRIPTIONS } from './tokens';

/** Claims this worker's share of the partitions, once its first event loop is ready for them. */
@Module({})
export class SubscriptionsModule {
  static register({ redisUrl, redisTls, threads, expirationSeconds, refreshSeconds }: WorkerSettings): DynamicModule {
    const useFactory = async (service: Service, loops: EventLoops): Promise<SubscriptionRegistry> => {
      // Loaded here, so that only the apps that use Redis load its client.
      const { SubscriptionRegistry } = await import('@millrace/subscription-registry');
      const registry = new SubscriptionRegistry({
        redisUrl,
        redisTls,
        threads,
        expirationMs: expirationSeconds * 1000,
        refreshMs: refreshSeconds * 1000,
        namespace: service.settings.namespace,
        defaultTopicPartitions: service.settings.defaultTopicPartitions,
        workerId: service.replicaId,
        logger: service.logger,
        onTooNew: service.abandon,
      });
      service.needs('redis', () => registry.availability.waitingFor);
      loops.onFailure((topicId) => registry.replaceThreads(topicId));
      return registry;
    };
    return {
      module: SubscriptionsModule,
      global: true,
      providers: [{ provide: SUBSCRIPTIONS, inject: [Service, EVENT_LOOPS], useFactory }],
      exports: [SUBSCRIPTIONS],
    };
  }
}
