import type { WithVariables } from '@millrace/config-file';
import type { Body } from '../draft';
import type { Settings } from './settings';

export interface Converter {
  readonly kind: 'json' | 'avro' | 'text' | 'other';
  readonly schemas: boolean;
  readonly registry?: Body;
}

const KINDS = new Map<string, Converter['kind']>([
  ['jsonconverter', 'json'],
  ['avroconverter', 'avro'],
  ['stringconverter', 'text'],
  ['bytearrayconverter', 'text'],
  ['binarydataconverter', 'text'],
]);

/** A URL may hold a login. */
function registryOf(settings: Settings, prefix: string): Body | undefined {
  const key = `${prefix}.schema.registry.url`;
  const url = settings.take(key)?.includes('@') ? settings.secret(key) : settings.text(key);
  const basicAuthUserInfo = settings.secret(`${prefix}.basic.auth.user.info`);
  const inherits = settings.take(`${prefix}.basic.auth.credentials.source`)?.toUpperCase() === 'SASL_INHERIT';
  return url && { url, basicAuthUserInfo, basicAuthCredentialsSource: inherits ? 'SaslInherit' : undefined };
}

/** As in Connect, the worker's converter holds unless the connector names one. */
export function readConverter(connector: Settings, worker: Settings | undefined, of: 'key' | 'value'): Converter {
  const prefix = `${of}.converter`;
  const settings = connector.has(prefix) || !worker ? connector : worker;
  if (!settings.has(prefix)) connector.omit('differs', prefix, "It is the worker's, and is taken to be JSON.");
  const kind = KINDS.get(settings.take(prefix)?.split('.').at(-1)?.toLowerCase() ?? 'jsonconverter') ?? 'other';
  if (kind === 'other') connector.omit('blocking', prefix, "Millrace has Connect's JSON, and Confluent's Avro.");
  const schemas = settings.flag(`${prefix}.schemas.enable`) ?? true;
  for (const key of settings.keysLike(
    new RegExp(`^${of}\\.converter\\.(decimal\\.format|.*subject\\.name\\.strategy)$`),
  ))
    if (!/^base64$|\.TopicNameStrategy$/i.test(settings.take(key) ?? ''))
      connector.omit('blocking', key, "Millrace has only the converter's default for this.");
  // Millrace always writes the NULL.
  if (settings.flag(`${prefix}.replace.null.with.default`))
    settings.omit('differs', `${prefix}.replace.null.with.default`, 'A NULL stays NULL.');
  return { kind, schemas, registry: kind === 'avro' ? registryOf(settings, prefix) : undefined };
}

/** Gives the name of the connection to the brokers that the connector's client used. */
export function addBrokers(
  connector: Settings,
  worker: Settings | undefined,
  client: 'producer' | 'consumer',
  { registry }: Converter,
): string {
  const { draft } = connector;
  const placeOf = (key: string): readonly [Settings | undefined, string] | undefined =>
    (
      [
        [connector, `${client}.override.${key}`],
        [worker, `${client}.${key}`],
        [worker, key],
      ] as const
    ).find(([settings, spelling]) => settings?.has(spelling));
  const text = (key: string): WithVariables | undefined => {
    const [settings, spelling = key] = placeOf(key) ?? [];
    return settings?.text(spelling);
  };
  const [owner, loginKey = ''] = placeOf('sasl.jaas.config') ?? [];
  owner?.take(loginKey);
  const login = (part: string): WithVariables | undefined =>
    owner && draft.variable(`kafka ${part}`, `The ${part} in ${loginKey} of ${owner.name}`);
  return draft.add('connections', 'kafka', {
    type: 'kafka',
    bootstrapServers: text('bootstrap.servers') ?? draft.variable('kafka brokers', "Kafka Connect's bootstrap.servers"),
    securityProtocol: text('security.protocol'),
    saslMechanism: text('sasl.mechanism'),
    saslUsername: login('username'),
    saslPassword: login('password'),
    schemaRegistrySettings: registry,
  });
}
