import { ConfigStore } from '@millrace/config-store';
import { messageOf } from '@millrace/contracts';
import { Module, type DynamicModule, type LoggerService } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { Service } from './service';
import { logStray } from './stray-errors';

type Modules = NonNullable<DynamicModule['imports']>;

@Module({})
class AppModule {}

/** Runs modules that serve no requests, without loading a web framework. */
export async function hostModules(service: Service, store: ConfigStore, modules: Modules): Promise<void> {
  const app = await NestFactory.createApplicationContext(rootModule(service, store, modules), nestOptions(service));
  service.onClose(() => app.close());
}

/** Runs modules, and puts their controllers on the service's port. */
export async function hostApi(
  service: Service,
  store: ConfigStore,
  modules: Modules,
  mount: (app: NestExpressApplication) => void,
): Promise<void> {
  const options = { ...nestOptions(service), bodyParser: false };
  const app = await NestFactory.create<NestExpressApplication>(rootModule(service, store, modules), options);
  service.onClose(() => app.close());
  mount(app);
  await app.init();
  service.api = app.getHttpAdapter().getInstance();
}

function rootModule(service: Service, store: ConfigStore, imports: Modules): DynamicModule {
  return {
    module: AppModule,
    global: true,
    imports,
    providers: [
      { provide: Service, useValue: service },
      { provide: ConfigStore, useValue: store },
    ],
    exports: [Service, ConfigStore],
  };
}

function nestOptions({ logger }: Service): { logger: LoggerService; abortOnError: boolean } {
  return {
    abortOnError: false,
    logger: {
      log: (message) => logger.debug({}, messageOf(message)),
      warn: (message) => logger.warn({}, messageOf(message)),
      error: (cause) =>
        typeof cause === 'string' ? logger.error({}, cause) : logStray(logger, cause, 'An unexpected error was met.'),
    },
  };
}
