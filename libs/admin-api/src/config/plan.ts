import { hash } from 'node:crypto';
import type { Effect, Plan, PlannedChange } from '@millrace/api-client';
import { CONFIG_MAPS, someOf } from '@millrace/contracts';
import type { AdminApiOptions } from '../options';
import type { Proposal } from '../rules/apply-edit';
import { editedFlows } from '../rules/flow';
import type { ConfigRequest } from './config-request';
import { withoutDefaults } from './defaults';
import { effectsOn, LISTENER_DELETED } from './effects';
import { entriesOf, type Entry } from './entries';
import { fieldChanges } from './field-changes';

const DELETED: Effect = { kind: 'delete', message: 'It is deleted.' };
const UNPAUSED: Effect = { kind: 'resume', message: 'It was paused, and delivers again.' };

function changesOf({ before, after }: Proposal, { connectors, topology }: AdminApiOptions): PlannedChange[] {
  if (before === after) return [];
  const [earlier, later] = [entriesOf(before), entriesOf(after)];
  const flows = new Map(editedFlows(before, after).map((flow) => [flow.listener.name, flow]));
  const briefly = (entry: Entry): Entry => ({ ...entry, body: withoutDefaults(entry, topology) });
  const effectsOf = (was: Entry, { resource, name, body }: Entry): Effect[] => {
    if (resource === 'sync') return was.body.paused && !body.paused ? [UNPAUSED] : [];
    const flow = resource === 'listener' && flows.get(name);
    if (!flow) return [];
    const isEdited = (['listener', 'source', 'sync', 'destination'] as const).some(
      (part) => flow[part] !== flow.was?.[part],
    );
    return isEdited ? effectsOn(flow, connectors) : [];
  };

  const changes: PlannedChange[] = [];
  for (const [key, entry] of later) {
    const [{ resource, name }, was] = [entry, earlier.get(key)];
    const fields = fieldChanges(was, was ? entry : briefly(entry));
    const effects = was ? effectsOf(was, entry) : [];
    if (fields.length + effects.length > 0)
      changes.push({ resource, name, action: was ? 'update' : 'create', fields, effects });
  }
  for (const [key, entry] of earlier) {
    if (later.has(key)) continue;
    const { resource, name } = entry;
    const effects = [resource === 'listener' ? LISTENER_DELETED : DELETED];
    changes.push({ resource, name, action: 'delete', fields: fieldChanges(briefly(entry), undefined), effects });
  }
  return changes;
}

function uncheckedWarning(names: readonly string[]): string {
  const shown = someOf(names.map((name) => `"${name}"`));
  return `A server did not answer, so these listeners have not been checked: ${shown}.`;
}

export function planOf(
  proposal: Proposal,
  request: ConfigRequest,
  warnings: readonly string[],
  options: AdminApiOptions,
): Plan {
  const changes = changesOf(proposal, options);
  const named = CONFIG_MAPS.reduce((sum, map) => sum + request.maps[map].size, 0);
  const changed = changes.filter(({ resource, name }) => request.maps[`${resource}s`].has(name));
  const { unchecked } = proposal;
  return {
    changes,
    unchanged: named - changed.length,
    warnings: [...warnings, ...(unchecked.length > 0 ? [uncheckedWarning(unchecked)] : [])],
    // Of what is shown alone, so that it tells nothing of a secret.
    fingerprint: hash('sha256', JSON.stringify(changes), 'base64url'),
  };
}
