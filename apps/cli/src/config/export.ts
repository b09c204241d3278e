import { configSchema, exportConfig } from '@millrace/api-client';
import { exportJson, exportYaml } from '@millrace/config-file';
import type { Context } from '../shell/command';
import { connect } from '../shell/find-api';

export async function exportFile(
  { io, terminal }: Context,
  { variables = false }: { variables?: boolean },
): Promise<void> {
  const exported = await exportConfig(connect(io));
  if (terminal.json) terminal.write(`${JSON.stringify(exportJson(exported, variables), null, 2)}\n`);
  else terminal.write(exportYaml(exported, variables));
  if (exported.secrets.length > 0 && !variables)
    terminal.note('Secrets are left out. To apply this to another install, export it with --variables, and set those.');
}

async function builtInSchema(): Promise<object> {
  const { configSchemaOf } = await import('@millrace/admin-api');
  return configSchemaOf((await import('@millrace/built-in-connectors')).builtInConnectors);
}

export async function printSchema({ io, terminal }: Context, { offline }: { offline?: boolean }): Promise<void> {
  terminal.write(`${JSON.stringify(await (offline ? builtInSchema() : configSchema(connect(io))), null, 2)}\n`);
}
