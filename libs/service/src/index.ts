export { runConnectorApp } from './connector-apps/run-connector-app';
export { serveApps } from './connector-apps/serve-apps';
export { JobsModule } from './modules/jobs.module';
export { PumpsModule } from './modules/pumps.module';
export { openHttpServer } from './process/http-server';
export { hostApi, hostModules } from './process/nest-host';
export { openStore } from './process/open-store';
export { runService } from './process/run-service';
export { Service } from './process/service';
export { exportStatus } from './process/status-exporter';
export { openDataFolder } from './settings/data-folder';
export { APP_SETTINGS } from './settings/apps';
export * from './settings/groups';
export * from './settings/meanings';
export { declaredIn } from './settings/read-settings';
export { keptSecret } from './settings/kept-secret';

/** On demand, so that standalone never loads a Kafka client. */
export function loadClusterModules(): Promise<typeof import('./modules/cluster-modules')> {
  return import('./modules/cluster-modules');
}
