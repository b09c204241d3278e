import type { ExportedConfig } from '@millrace/api-client';
import type { Catalog } from '@millrace/config-store';
import { CONFIG_MAPS, type ListenerConfig, type Topology } from '@millrace/contracts';
import { withoutDefaults } from './defaults';
import { entriesOf } from './entries';
import { hasDisabledItself } from './stopped';

/** As its user left it. That it has stopped itself since is no part of its config. */
function asMeant(listener: ListenerConfig): ListenerConfig {
  const status = hasDisabledItself(listener) ? 'Enabled' : listener.status;
  return { ...listener, status, active: listener.active || listener.problem !== null };
}

export function exportConfig(catalog: Catalog, topology: Topology): ExportedConfig {
  const entries = [...entriesOf({ ...catalog, listeners: catalog.listeners.map(asMeant) }).values()];
  const maps = CONFIG_MAPS.map((map) => {
    const bodies = entries
      .filter((entry) => entry.map === map)
      .map((entry) => [entry.name, withoutDefaults(entry, topology)] as const);
    return [map, Object.fromEntries(bodies)] as const;
  });
  return {
    config: Object.fromEntries(maps),
    secrets: entries.flatMap(({ map, name, secrets }) =>
      secrets.map(({ path, inUrl }) => ({ path: [map, name, ...path], inUrl })),
    ),
  };
}
