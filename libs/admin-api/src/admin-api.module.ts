import { type DynamicModule, Module } from '@nestjs/common';
import { Discovery } from './discovery/discovery';
import { Previews } from './discovery/previews';
import { ActionsController } from './http/actions.controller';
import { ChangesController } from './http/changes.controller';
import { ConfigController } from './http/config.controller';
import { ConnectionsController } from './http/connections.controller';
import { ConnectorsController } from './http/connectors.controller';
import { DeadLettersController } from './http/dead-letters.controller';
import { DiscoveryController } from './http/discovery.controller';
import { FiltersController } from './http/filters.controller';
import { JobsController } from './http/jobs.controller';
import { ListenersController } from './http/listeners.controller';
import { SessionsController } from './http/sessions.controller';
import { SyncsController } from './http/syncs.controller';
import { TailController } from './http/tail.controller';
import { TokensController } from './http/tokens.controller';
import { TopicsController } from './http/topics.controller';
import { WorkersController } from './http/workers.controller';
import { ADMIN_API_OPTIONS, type AdminApiSettings, optionsOf } from './options';
import { Actions } from './resources/actions';
import { Connections } from './resources/connections';
import { DeadLetters } from './resources/dead-letters';
import { Jobs } from './resources/jobs';
import { Listeners } from './resources/listeners';
import { Sessions } from './resources/sessions';
import { Syncs } from './resources/syncs';
import { Tokens } from './resources/tokens';
import { Topics } from './resources/topics';
import { Tails } from './tail/tails';

/** The app must also be given to `mountAdminApi`, which guards these routes. */
@Module({
  controllers: [
    ConnectionsController,
    TopicsController,
    SyncsController,
    ListenersController,
    ActionsController,
    DeadLettersController,
    JobsController,
    FiltersController,
    ConnectorsController,
    WorkersController,
    TokensController,
    ChangesController,
    ConfigController,
    SessionsController,
    DiscoveryController,
    TailController,
  ],
})
export class AdminApiModule {
  static register(settings: AdminApiSettings): DynamicModule {
    const options = optionsOf(settings);
    return {
      module: AdminApiModule,
      providers: [
        { provide: ADMIN_API_OPTIONS, useFactory: () => options },
        ...[
          Connections,
          Topics,
          Syncs,
          Listeners,
          Tokens,
          Actions,
          DeadLetters,
          Jobs,
          Sessions,
          Discovery,
          Previews,
          Tails,
        ].map((provide) => ({
          provide,
          useFactory: () => new provide(options),
        })),
      ],
    };
  }
}
