import {
  CONNECTOR_KINDS,
  CONNECTOR_NAME,
  CONNECTOR_NAME_RULE,
  messageOf,
  MillraceError,
  type ConnectorApp,
  type ConnectorKind,
  type Connectors,
} from '@millrace/contracts';
import type { Ajv } from 'ajv';

type Connector = Connectors['connections' | 'sources' | 'destinations'][number];

const MAX_SCHEMA_BYTES = 256 * 1024;

export const connectorsOf = (app: Omit<ConnectorApp, 'name'>, kind: ConnectorKind): readonly Connector[] =>
  app[`${kind}s`] ?? [];

const namesOf = (connector: Connector): string[] =>
  [connector.type, ...('aliases' in connector ? connector.aliases : [])].map((name) => name.toLowerCase());

/** The marks that the API heeds, by how many `properties` lead to them. Nothing else leads to a place where it looks. */
const heededAt = (depth: number): unknown[] => (depth === 1 ? ['value', 'url'] : depth > 1 ? ['value'] : []);
const NOWHERE = -Infinity;

/** Whether it marks a secret that the API would show, or would send on to a new address. */
function exposesSecret(schema: unknown, depth: number): boolean {
  if (typeof schema !== 'object' || schema === null) return false;
  return Object.entries(schema).some(([keyword, inner]) => {
    if (keyword === 'x-secret') return !heededAt(depth).includes(inner);
    if (keyword !== 'properties') return exposesSecret(inner, NOWHERE);
    return Object.values(inner as object).some((property) => exposesSecret(property, depth + 1));
  });
}

function schemaFaults(kind: ConnectorKind, { schema }: Connector, ajv: Ajv): string[] {
  if (typeof (schema as { properties?: unknown } | undefined)?.properties !== 'object')
    return ["needs a schema of the form {type: 'object', properties: {...}}"];
  if (JSON.stringify(schema).length > MAX_SCHEMA_BYTES) return [`has a schema of over ${MAX_SCHEMA_BYTES / 1024} KiB`];
  try {
    ajv.compile(schema);
  } catch (error) {
    return [`has a schema that is not valid: ${messageOf(error)}`];
  }
  if (!exposesSecret(schema, kind === 'source' ? NOWHERE : 0)) return [];
  return kind === 'source'
    ? ['marks a secret in its topic, which is not kept secret: move it to the connection']
    : ['has an x-secret that is not on a property of an object, or is neither "value" nor a top-level "url"'];
}

function faultsOf(
  kind: ConnectorKind,
  connector: Connector,
  app: ConnectorApp,
  others: Connectors,
  ajv: Ajv,
): string[] {
  const isDefined =
    { connection: 'compare', source: 'connectionTypes', destination: 'eventTermsOf' }[kind] in connector;
  if (!isDefined) return [`must be made by define${kind[0].toUpperCase()}${kind.slice(1)}`];
  if (!CONNECTOR_NAME.test(connector.type ?? '')) return [`needs a type of ${CONNECTOR_NAME_RULE}`];

  const isNamesake = (other: Connector): boolean => namesOf(other).some((name) => namesOf(connector).includes(name));
  const connections = [...others.connections, ...connectorsOf(app, 'connection')].map(({ type }) => type);
  const used = [
    ...('connectionTypes' in connector ? connector.connectionTypes : []),
    ...('connectionType' in connector ? [connector.connectionType] : []),
  ];
  return [
    ...(connectorsOf(others, kind).some(isNamesake) ? ['would replace a type that exists: give it another name'] : []),
    ...(connectorsOf(app, kind).filter(isNamesake).length > 1 ? ['is given twice'] : []),
    ...used
      .filter((type) => !connections.includes(type))
      .map((type) => `uses the connection type ${type}, which is neither built in nor one of the app's`),
    ...schemaFaults(kind, connector, ajv),
  ];
}

/** Throws all that is wrong with an app. `others` are the connectors that its process has already. */
async function checkApp(app: ConnectorApp, others: Connectors): Promise<void> {
  // A bundle gives only the default export of CommonJS that is imported late.
  const { default: Ajv } = await import('ajv');
  const ajv = new Ajv({ strict: false, logger: false, addUsedSchema: false });
  const faults = CONNECTOR_KINDS.flatMap((kind) =>
    connectorsOf(app, kind).flatMap((connector) =>
      faultsOf(kind, Object(connector) as Connector, app, others, ajv).map(
        (fault) => `Its ${kind} ${connector?.type} ${fault}.`,
      ),
    ),
  );
  if (!CONNECTOR_NAME.test(app.name ?? '')) faults.unshift(`It needs a name of ${CONNECTOR_NAME_RULE}.`);
  if (!app.sources?.length && !app.destinations?.length) faults.push('It has neither sources nor destinations.');
  if (faults.length === 0) return;
  const lines = [`The connector app "${app.name}" is not valid.`, ...new Set(faults)];
  throw new MillraceError('CONNECTOR_APP_INVALID', lines.join('\n  '));
}

/** The connectors of a process that has the code of these apps. */
export async function withApps(builtIn: Connectors, apps: readonly ConnectorApp[]): Promise<Connectors> {
  let known = builtIn;
  for (const app of apps) {
    await checkApp(app, known);
    const { connections = [], sources = [], destinations = [] } = app;
    known = {
      ...known,
      connections: [...known.connections, ...connections],
      sources: [...known.sources, ...sources],
      destinations: [...known.destinations, ...destinations],
    };
  }
  return known;
}
