import type { JsonObject } from '@millrace/contracts';
import type { MillraceClient } from './client';
import type { CallOptions } from './transport';
import type { ConfigRequest, ExportedConfig, Plan } from './types/config';

/** Thousands of new listeners are each tried against their servers. */
const CHECKS_TIMEOUT_MS = 280_000;

export function exportConfig({ transport }: MillraceClient, options?: CallOptions): Promise<ExportedConfig> {
  return transport.call('GET', '/v1/config', options);
}

export function configSchema({ transport }: MillraceClient, options?: CallOptions): Promise<JsonObject> {
  return transport.call('GET', '/v1/config/schema', options);
}

/** Runs every check, and saves nothing. A fault's path begins at the config's top, as `listeners.orders.topic` does. */
export function planConfig({ transport }: MillraceClient, body: ConfigRequest, options?: CallOptions): Promise<Plan> {
  return transport.call('POST', '/v1/config/plan', { timeoutMs: CHECKS_TIMEOUT_MS, ...options, body });
}

/** All or nothing. With a plan's `fingerprint`, it is refused as PLAN_CHANGED if it would do anything else. */
export function applyConfig(
  { transport }: MillraceClient,
  body: ConfigRequest & { readonly fingerprint?: string },
  options?: CallOptions,
): Promise<Plan> {
  return transport.call('POST', '/v1/config/apply', { timeoutMs: CHECKS_TIMEOUT_MS, ...options, body });
}
