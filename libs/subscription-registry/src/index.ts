export { RegistryReader } from './registry-reader';
export { SubscriptionRegistry } from './subscription-registry';
export type { Subscription } from './subscription-table';
