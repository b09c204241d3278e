import type { ConfigRequest, Plan } from '@millrace/api-client';
import type { JsonObject } from '@millrace/contracts';
import { SETTING_ADMIN } from '../caller';
import { type AdminApiSettings, optionsOf } from '../options';
import { WholeConfig } from './whole-config';

/** What POST /v1/config/apply does for an admin, in a process whose listeners are not to start before it. */
export async function applyAtStart(settings: AdminApiSettings, request: ConfigRequest): Promise<Plan> {
  const options = optionsOf(settings);
  await options.apps.refresh();
  return new WholeConfig(options).apply(request as unknown as JsonObject, SETTING_ADMIN);
}
