import { invalidField, type ConnectionAttributes } from '@millrace/contracts';
import type { KafkaAdvice, KafkaSettings, SaslSettings } from '@millrace/kafka';
import type { RegistrySettings } from '@millrace/schema-registry';
import { TLS_FIELDS } from '@millrace/tls';
import { MECHANISMS, type KafkaAttributes } from './schema';

const ADVICE: KafkaAdvice = {
  unreachable:
    "Check the connection's bootstrapServers, that the brokers are up, and that the addresses they advertise can be reached from here.",
  login: "Check the connection's saslUsername and saslPassword, and that the user exists for its saslMechanism.",
  mechanism: "Set the connection's saslMechanism and securityProtocol to those of the broker's listener.",
  privileges: 'Allow the user to describe the topic, and to read it for a source or write it for a destination.',
  protocol: "Check that the brokers are up, and that the connection's securityProtocol and tls fit their listener.",
  tlsNames: TLS_FIELDS,
};
const BROKER = /^(?:[a-z_]+:\/\/)?([\w.-]+)(?::(\d{1,5}))?$/i;
const DEFAULT_PORT = '9092';
const MAX_PORT = 65_535;

const attributesOf = (connection: ConnectionAttributes): KafkaAttributes => connection as unknown as KafkaAttributes;
const itemsOf = (list: string): string[] => list.split(/[\s,]+/).filter(Boolean);

function brokersOf(list: string): string[] {
  return (itemsOf(list).length > 0 ? itemsOf(list) : ['']).map((item) => {
    const [, host, port = DEFAULT_PORT] = BROKER.exec(item) ?? [];
    if (host && Number(port) > 0 && Number(port) <= MAX_PORT) return `${host}:${port}`;
    const fix = 'Write it like kafka-1:9092,kafka-2:9092, with host names or IPv4 addresses.';
    throw invalidField('bootstrapServers', 'is not a list of host:port', fix);
  });
}

function saslOf({ saslMechanism = 'PLAIN', saslUsername, saslPassword }: KafkaAttributes): SaslSettings {
  if (saslUsername && saslPassword) {
    return { mechanism: MECHANISMS[saslMechanism], username: saslUsername, password: saslPassword };
  }
  throw invalidField(
    saslUsername ? 'saslPassword' : 'saslUsername',
    'is needed for SASL',
    'Give the user and its password.',
  );
}

/** Throws INVALID_CONFIG. */
export function kafkaSettingsOf(connection: ConnectionAttributes): KafkaSettings {
  const attributes = attributesOf(connection);
  const { bootstrapServers, saslUsername, saslPassword, tls } = attributes;
  // A password goes in the clear only where someone has said so.
  const { securityProtocol = saslUsername || saslPassword ? 'SaslSsl' : tls ? 'Ssl' : 'Plaintext' } = attributes;
  const [usesSasl, usesTls] = [/^sasl/i.test(securityProtocol), /ssl$/i.test(securityProtocol)];
  const fix = 'Set securityProtocol to one that has it, such as SaslSsl, or leave this out.';
  if (!usesSasl && saslUsername) throw invalidField('saslUsername', `has no use with ${securityProtocol}`, fix);
  if (!usesTls && tls && !attributes.schemaRegistrySettings)
    throw invalidField('tls', `has no use with ${securityProtocol}`, fix);
  return {
    brokers: brokersOf(bootstrapServers),
    clientId: 'millrace',
    retentionHours: 0,
    tls: usesTls ? (tls ?? {}) : undefined,
    sasl: usesSasl ? saslOf(attributes) : undefined,
    advice: ADVICE,
  };
}

/** Undefined if the connection names no registry. Throws INVALID_CONFIG. */
export function registrySettingsOf(connection: ConnectionAttributes): RegistrySettings | undefined {
  const { schemaRegistrySettings: registry, saslUsername, saslPassword, tls } = attributesOf(connection);
  if (!registry) return undefined;
  const field = (name: string): string => `schemaRegistrySettings.${name}`;
  const urls = itemsOf(registry.url);
  if (urls.length === 0 || !urls.every((url) => /^https?:\/\/[^@?#]+$/i.test(url) && URL.canParse(url))) {
    const fix = 'Write it like https://registry:8081, and give a login as basicAuthUserInfo.';
    throw invalidField(field('url'), 'is not a list of URLs without a login or a query', fix);
  }
  if (registry.sslKeystorePassword) {
    const fix =
      'Give the certificate and its key as PEM, in tls.cert and tls.key: openssl pkcs12 -in FILE prints both.';
    throw invalidField(field('sslKeystorePassword'), 'is for a keystore, which Millrace does not read', fix);
  }
  const inherits = /^sasl/i.test(registry.basicAuthCredentialsSource ?? '');
  if (inherits && !saslUsername) {
    throw invalidField(
      field('basicAuthCredentialsSource'),
      'has no saslUsername to inherit',
      'Give one, or use UserInfo.',
    );
  }
  const login = inherits ? `${saslUsername}:${saslPassword}` : registry.basicAuthUserInfo;
  if (login && !login.includes(':'))
    throw invalidField(field('basicAuthUserInfo'), 'has no colon', 'Write it as user:password.');
  return { urls, login, tls: registry.tls ?? tls };
}
