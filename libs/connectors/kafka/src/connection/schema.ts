import { TLS_SCHEMA, type TlsOptions } from '@millrace/tls';

/** Cinchy's spellings, and the Java client's. */
const PROTOCOLS = ['Plaintext', 'Ssl', 'SaslPlaintext', 'SaslSsl', 'SASL_PLAINTEXT', 'SASL_SSL'] as const;
export const MECHANISMS = {
  PLAIN: 'plain',
  'SCRAM-SHA-256': 'scram-sha-256',
  'SCRAM-SHA-512': 'scram-sha-512',
  SCRAMSHA256: 'scram-sha-256',
  SCRAMSHA512: 'scram-sha-512',
} as const;

export interface KafkaAttributes {
  readonly bootstrapServers: string;
  readonly securityProtocol?: (typeof PROTOCOLS)[number];
  readonly saslMechanism?: keyof typeof MECHANISMS;
  readonly saslUsername?: string;
  readonly saslPassword?: string;
  readonly tls?: TlsOptions;
  readonly schemaRegistrySettings?: {
    readonly url: string;
    readonly basicAuthCredentialsSource?: 'UserInfo' | 'SaslInherit' | 'USER_INFO' | 'SASL_INHERIT';
    readonly basicAuthUserInfo?: string;
    readonly sslKeystorePassword?: string;
    readonly tls?: TlsOptions;
  };
}

const text = (description: string): object => ({ type: 'string', description, maxLength: 4096 });
const secret = (description: string): object => ({ ...text(description), 'x-secret': 'value' });

export const CONNECTION_SCHEMA = {
  type: 'object',
  properties: {
    bootstrapServers: {
      ...text('host:port of one or more brokers, with commas between.'),
      examples: ['kafka-1:9092,kafka-2:9092'],
      'x-address': true,
    },
    securityProtocol: {
      enum: PROTOCOLS,
      'x-labels': {
        Plaintext: 'Plain text',
        Ssl: 'TLS',
        SaslPlaintext: 'SASL in plain text',
        SaslSsl: 'SASL over TLS',
      },
      description: 'Default: SaslSsl with a saslUsername, Ssl with tls, and otherwise Plaintext.',
      'x-address': true,
    },
    saslMechanism: {
      enum: Object.keys(MECHANISMS),
      'x-labels': { PLAIN: 'PLAIN', 'SCRAM-SHA-256': 'SCRAM-SHA-256', 'SCRAM-SHA-512': 'SCRAM-SHA-512' },
      description: 'Default: PLAIN.',
    },
    saslUsername: text('The user, or an API key.'),
    saslPassword: secret("The user's password, or the API key's secret."),
    tls: TLS_SCHEMA,
    schemaRegistrySettings: {
      title: 'Schema registry',
      type: 'object',
      description: "A registry with Confluent's API, for Avro.",
      properties: {
        url: { ...text("The URLs of one or more of the registry's servers, with commas between."), 'x-address': true },
        basicAuthCredentialsSource: {
          title: 'Log in with',
          'x-labels': { UserInfo: 'A user and password of its own', SaslInherit: "The connection's SASL login" },
          enum: ['UserInfo', 'SaslInherit', 'USER_INFO', 'SASL_INHERIT'],
          description: 'SaslInherit logs in with saslUsername and saslPassword. Default: UserInfo.',
        },
        basicAuthUserInfo: { ...secret('user:password'), title: 'User and password' },
        sslKeystorePassword: {
          ...secret('Not supported: give the certificate and its key as tls.cert and tls.key.'),
          deprecated: true,
        },
        tls: { ...TLS_SCHEMA, description: "Default: the connection's own tls." },
      },
      required: ['url'],
      additionalProperties: false,
    },
  },
  required: ['bootstrapServers'],
  additionalProperties: false,
};
