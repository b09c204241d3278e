export type { AdminStore, ListenerFacts, Selection, StoredDeadLetter, SyncOutline } from './admin-store';
export * from './bodies';
export * from './catalog';
export { CONFIG_ACTIONS, DEEDS, type LoggedChange, RESOURCE_KINDS, SYSTEM_AUTHOR } from './change-log';
export { ConfigStore, type ConfigStoreOptions } from './config-store';
export type { StoredJob } from './job-admin';
export { isSecretRef } from './secret-files';
export type { SignIn } from './sign-ins';
