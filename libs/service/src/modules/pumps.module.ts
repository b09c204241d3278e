import { ConfigStore } from '@millrace/config-store';
import type { Connectors, Topology } from '@millrace/contracts';
import type { KafkaRoute } from '@millrace/kafka-route';
import { topicsInUse, type Host } from '@millrace/planner';
import { Supervisor, TopicSweeper, type JobSupervisor } from '@millrace/runtime';
import type { SubscriptionRegistry } from '@millrace/subscription-registry';
import {
  Inject,
  Module,
  Optional,
  type DynamicModule,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import type { EventLoops } from '../event-loops/event-loops';
import { Service } from '../process/service';
import type { PumpSettings } from '../settings/groups';
import { EVENT_LOOPS, JOB_SUPERVISOR, ROUTE, SUBSCRIPTIONS, SUPERVISOR } from './tokens';

export interface PumpsOptions extends Host {
  readonly topology: Topology;
  readonly connectors: Connectors;
  readonly settings: PumpSettings;
}

/** Runs the pumps of the kinds that an app accepts. */
@Module({})
export class PumpsModule implements OnApplicationBootstrap, OnModuleDestroy {
  constructor(
    private readonly service: Service,
    private readonly store: ConfigStore,
    @Inject(SUPERVISOR) private readonly supervisor: Supervisor,
    @Optional() @Inject(SUBSCRIPTIONS) private readonly subscriptions?: SubscriptionRegistry,
  ) {}

  static register({ settings, ...options }: PumpsOptions): DynamicModule {
    const useFactory = (
      service: Service,
      store: ConfigStore,
      route?: KafkaRoute,
      subscriptions?: SubscriptionRegistry,
      loops?: EventLoops,
      jobs?: JobSupervisor,
    ): Supervisor => {
      const sweeps = options.accepts.includes('listen') && !options.isConnectorApp;
      const sweeper = route && sweeps ? new TopicSweeper(store.runtime, route) : undefined;
      return new Supervisor({
        ...options,
        store: store.runtime,
        route,
        namespace: service.settings.namespace,
        retryCapMs: settings.retrySeconds * 1000,
        logger: service.logger,
        servesLane: subscriptions && ((topicId, partition) => subscriptions.servesLane(topicId, partition)),
        onSnapshot: (snapshot) => {
          subscriptions?.setTopics(topicsInUse(snapshot, options.topology), snapshot.revision);
          sweeper?.notice(snapshot);
          jobs?.follow(snapshot);
          service.metrics.deliveries.follow(snapshot);
        },
        onTally: (spec, { rows, latenciesMs }) => service.metrics.deliveries.count(spec, rows, latenciesMs),
        prepareHost: ({ topicId }) => loops?.prepare(topicId),
        host: loops && ((attempt) => loops.host(attempt)),
      });
    };
    const inSomeApps = [ROUTE, SUBSCRIPTIONS, EVENT_LOOPS, JOB_SUPERVISOR].map((token) => ({ token, optional: true }));
    const inject = [Service, ConfigStore, ...inSomeApps];
    return {
      module: PumpsModule,
      global: true,
      providers: [{ provide: SUPERVISOR, inject, useFactory }],
      exports: [SUPERVISOR],
    };
  }

  onApplicationBootstrap(): void {
    // Once its leases have run out, other processes speak for those pumps.
    this.service.metrics.watchPumps(() => (this.supervisor.keepsLeases ? this.supervisor.statuses() : []));
    this.store.onChange(() => this.supervisor.refresh());
    this.subscriptions?.onChange(() => this.supervisor.refresh());
    this.subscriptions?.offerThreadsWhile(() => this.supervisor.keepsLeases);
    this.supervisor.start();
  }

  /** The first of Nest's closing hooks, so the pumps drain while all that they use is still open. */
  async onModuleDestroy(): Promise<void> {
    // Heirs take each lease as it comes free, so a slow write holds up only its own lane.
    await Promise.all([this.supervisor.stop(), this.subscriptions?.leave()]);
  }
}
