import type { Connectors } from '@millrace/contracts';
import { TLS_SCHEMA } from '@millrace/tls';
import { code, plain, table } from './table';

interface Schema {
  readonly type?: string | readonly string[];
  readonly enum?: readonly (string | null)[];
  readonly description?: string;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly items?: Schema;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly 'x-secret'?: string;
}

const numeral = (value: number): string => value.toLocaleString('en');

function valueOf({ type, enum: choices, minimum, maximum, items }: Schema): string {
  if (choices) return choices.flatMap((choice) => (choice === null ? [] : code(choice))).join(', ');
  if (items?.enum) return `array of ${valueOf(items)}`;
  const kind = [type ?? []].flat().join(' or ');
  if (minimum === undefined) return kind;
  const isBounded = maximum !== undefined && maximum < Number.MAX_SAFE_INTEGER;
  return isBounded ? `${kind}, ${numeral(minimum)} to ${numeral(maximum)}` : `${kind}, from ${numeral(minimum)}`;
}

/** `listed` says where each set of fields was first listed, so that none is repeated. */
function rowsOf({ properties = {}, required }: Schema, prefix: string, listed: Map<string, string>): string[][] {
  return Object.entries(properties).flatMap(([name, field]) => {
    const path = prefix + name;
    const inner = field.items ?? field;
    const fields = JSON.stringify(inner.properties ?? null);
    const earlier = listed.get(fields);
    if (inner.properties && !earlier) listed.set(fields, code(path));
    const meaning = [
      required?.includes(name) && '**Required.**',
      plain(field.description ?? ''),
      field['x-secret'] === 'value' && 'A secret.',
      earlier && `With the fields of ${earlier}.`,
    ];
    const row = [code(path), valueOf(field), meaning.filter(Boolean).join(' ')];
    return [row, ...(earlier ? [] : rowsOf(inner, `${path}${field.items ? '[]' : ''}.`, listed))];
  });
}

function fieldTable(schema: Schema): string {
  const listed = new Map([[JSON.stringify(TLS_SCHEMA.properties), '[`tls`](security.md#certificates)']]);
  return table(['Field', 'Value', 'Meaning'], rowsOf(schema, '', listed));
}

/** A table for each type, named as in `connection kafka`. Types that share a schema share the first one's table. */
export function connectorReferences(connectors: Connectors): Record<string, () => string> {
  const { connections, sources, destinations, lookups = [] } = connectors;
  const schemas = [
    ...connections.map(({ type, schema }) => [`connection ${type}`, schema] as const),
    ...sources.map(({ type, schema }) => [`source ${type}`, schema] as const),
    ...destinations.map(({ type, schema }) => [`destination ${type}`, schema] as const),
    ...lookups.map(({ connectionType, schema }) => [`lookup ${connectionType}`, schema] as const),
    ['tls', TLS_SCHEMA] as const,
  ];
  const distinct = schemas.filter(([, schema], index) => schemas.findIndex(([, other]) => other === schema) === index);
  return Object.fromEntries(distinct.map(([name, schema]) => [name, () => fieldTable(schema)]));
}
