import type { ExportedConfig, LeftOutSecret } from '@millrace/api-client';
import { toJson, toYaml, variable } from './to-yaml';

const SCHEMA_FILE = 'millrace.schema.json';

interface NamedSecret extends LeftOutSecret {
  /** The variable that stands for it. */
  readonly variable: string;
}

/** Such as SHOP_URL, for `connections.shop.url`. */
function nameSecrets(secrets: readonly LeftOutSecret[]): NamedSecret[] {
  const taken = new Set<string>();
  const counts = new Map<string, number>();
  return secrets.map((secret) => {
    const [, name, ...field] = secret.path;
    const words = [name, ...field.filter((key) => key !== 'destination' && key !== 'connectionAttributes')].join('_');
    const stem = words
      .replace(/([a-z])([A-Z])/g, '$1_$2')
      .replace(/[^a-z\d]+/gi, '_')
      .replace(/^\d/, '_$&')
      .toUpperCase();
    let variable = stem;
    while (taken.has(variable)) variable = `${stem}_${counts.set(stem, (counts.get(stem) ?? 1) + 1).get(stem)}`;
    taken.add(variable);
    return { ...secret, variable };
  });
}

function withVariables({ config, secrets }: ExportedConfig): object {
  const copy = structuredClone(config);
  for (const { path, variable: name } of nameSecrets(secrets)) {
    const holder = path
      .slice(0, -1)
      .reduce((inner, key) => inner[key] as typeof inner, copy as Record<string, unknown>);
    holder[path.at(-1)!] = variable(name);
  }
  return copy;
}

function secretLines(secrets: readonly LeftOutSecret[], usesVariables: boolean): string[] {
  if (secrets.length === 0) return [];
  const lead = usesVariables
    ? ['Set these variables before you apply it:']
    : [
        'Secrets are left out, and the install that this came from keeps its own.',
        'For another install, put a variable in each of these fields, as "millrace export --variables" does:',
      ];
  const lines = nameSecrets(secrets).map(
    ({ path, inUrl, variable: name }) =>
      `  ${path.join('.')}: \${${name}}${inUrl ? ' (the URL with its password)' : ''}`,
  );
  return ['', ...lead, ...lines];
}

/** It has no comments, so it cannot say what is left out. */
export function exportJson(exported: ExportedConfig, usesVariables: boolean): unknown {
  return toJson(usesVariables ? withVariables(exported) : exported.config);
}

export function exportYaml(exported: ExportedConfig, usesVariables: boolean): string {
  const header = [
    `yaml-language-server: $schema=${SCHEMA_FILE}`,
    `For completion in an editor, run this beside the file: millrace schema > ${SCHEMA_FILE}`,
    ...secretLines(exported.secrets, usesVariables),
  ];
  return toYaml(usesVariables ? withVariables(exported) : exported.config, { header });
}
