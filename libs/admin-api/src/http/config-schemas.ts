import type { Effect, ExportedConfig, LeftOutSecret, Plan, PlannedChange } from '@millrace/api-client';
import { CONFIG_ACTIONS } from '@millrace/config-store';
import { flag, integer, list, object, shaped, text } from './schema-words';

const fieldChange = object(
  { path: text },
  { before: {}, after: {}, secret: { enum: ['added', 'changed', 'removed'] } },
);

const plannedChange = shaped<PlannedChange>({
  resource: { enum: ['connection', 'topic', 'sync', 'listener'] },
  name: text,
  action: { enum: [...CONFIG_ACTIONS] },
  fields: list(fieldChange),
  effects: list(shaped<Effect>({ kind: { enum: ['recopy', 'position', 'delete', 'resume'] }, message: text })),
});

export const CONFIG_SCHEMAS = {
  Plan: shaped<Plan>({ changes: list(plannedChange), unchanged: integer, warnings: list(text), fingerprint: text }),
  ExportedConfig: shaped<ExportedConfig>({
    config: { type: 'object' },
    secrets: list(shaped<LeftOutSecret>({ path: list(text), inUrl: flag })),
  }),
  JsonSchema: { type: 'object' },
};
