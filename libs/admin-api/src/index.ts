export { AdminApiModule } from './admin-api.module';
export { applyAtStart } from './config/apply-at-start';
export { configSchemaOf } from './config/config-schema';
export { Refusal } from './input/faults';
export { mountAdminApi } from './mount-admin-api';
export type { AdminApiSettings } from './options';
export { installReaderOf } from './read-install';
