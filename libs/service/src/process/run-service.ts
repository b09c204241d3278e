import { once } from 'node:events';
import { MillraceError, problemOf } from '@millrace/contracts';
import { releaseYoungGeneration } from '@millrace/heap';
import { createLogger } from '@millrace/telemetry';
import { ServiceSettings } from '../settings/groups';
import { mistypedSettings } from '../settings/mistyped';
import { readSettings, type SettingGroups, type SettingsOf } from '../settings/read-settings';
import { openHttpServer } from './http-server';
import { Service } from './service';
import { logStrayErrors } from './stray-errors';

/** Within the 30 s that Kubernetes allows by default. */
const STOP_DEADLINE_MS = 25_000;

export interface App<Groups extends SettingGroups> {
  readonly name: string;
  readonly defaultPort: number;
  readonly settings: Groups;
  /** Opens what the app needs, and tells the service how to close it. Its waits must end with `service.stopping`. */
  start(service: Service, settings: SettingsOf<Groups>): Promise<void>;
}

/** An app's whole life: reads its settings, starts it, drains it on SIGTERM or SIGINT, and exits. */
export async function runService<Groups extends SettingGroups>(app: App<Groups>): Promise<never> {
  const stopping = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => stopping.abort());
  try {
    await run(app, stopping);
  } catch (error) {
    const { message, fix } = problemOf(error);
    console.error(`${app.name} cannot start. ${message}\n${fix}`);
    process.exit(1);
  }
  process.exit(stopping.signal.reason instanceof MillraceError ? 1 : 0);
}

async function run<Groups extends SettingGroups>(app: App<Groups>, stopper: AbortController): Promise<void> {
  const stopping = stopper.signal;
  const stopped = once(stopping, 'abort');
  const settings = readSettings({ service: ServiceSettings, ...app.settings }, process.env, {
    MILLRACE_PORT: String(app.defaultPort),
  });
  const serviceSettings = settings.service as ServiceSettings;
  const logger = await createLogger(app.name, serviceSettings.logLevel);
  for (const warning of mistypedSettings(process.env)) logger.warn({}, warning);
  logStrayErrors(logger);
  const service = new Service(app.name, serviceSettings, logger, stopping, (cause) => stopper.abort(cause));
  void stopped.then(() => {
    const cause: unknown = stopping.reason;
    if (cause instanceof MillraceError)
      logger.error({ code: cause.code, fix: cause.fix }, `Stopping. ${cause.message}`);
    else logger.info({}, 'Stopping.');
    setTimeout(() => {
      logger.error({}, `Not drained after ${STOP_DEADLINE_MS / 1000} s. The next start resumes from the last cursor.`);
      process.exit(1);
    }, STOP_DEADLINE_MS);
  });

  const http = await openHttpServer(service);
  service.url = http.url;
  logger.info({ url: http.url }, `Listening on ${http.url}`);
  try {
    await app.start(service, settings);
    service.started = true;
    releaseYoungGeneration();
    logger.info({}, 'Started.');
    await stopped;
  } catch (error) {
    if (!stopping.aborted) throw error;
  } finally {
    await http.close();
    await service.close();
  }
  logger.info({}, 'Stopped.');
}
