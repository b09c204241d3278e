import { stringify } from 'yaml';
import { escapeVariables } from './variables';

/** Text in which `${VAR}` is meant as a variable. In any other text it is escaped. */
export class WithVariables {
  constructor(readonly text: string) {}
}

export const variable = (name: string): WithVariables => new WithVariables(`\${${name}}`);

/** The value as a file must have it. */
export function toJson(value: unknown): unknown {
  if (value instanceof WithVariables) return value.text;
  if (typeof value === 'string') return escapeVariables(value);
  if (Array.isArray(value)) return value.map(toJson);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return Object.fromEntries(entries.map(([key, inner]) => [escapeVariables(key), toJson(inner)]));
}

/** YAML that reads back as the same config. Each of `header` becomes a line of comment. */
export function toYaml(config: object, { header = [] }: { readonly header?: readonly string[] } = {}): string {
  const comment = header.map((line) => `# ${line.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')}`.trimEnd() + '\n').join('');
  const maps = Object.entries(config).filter(([, entries]) => entries !== undefined);
  // Tools that still read YAML 1.1 would take `no` for false.
  const texts = maps.map(([key, entries]) =>
    stringify({ [key]: toJson(entries) }, { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false }),
  );
  return [comment, ...texts].filter(Boolean).join('\n');
}
