const tlsOf = (prefix: string, server: string): Record<string, string> => ({
  [`${prefix}_TLS_CA`]: `The authorities to trust for ${server}, in place of Node's own`,
  [`${prefix}_TLS_CERT`]: `A client certificate for ${server}`,
  [`${prefix}_TLS_KEY`]: "That certificate's key",
  [`${prefix}_TLS_PASSPHRASE`]: 'Opens that key, if it is encrypted',
});

/** The manual's words for each `@Setting`, in its order. The default and the rule come from the setting itself. */
export const MEANINGS = {
  MILLRACE_HOST: 'The address to listen on',
  MILLRACE_PORT: 'The port to listen on. 0 takes a free one, which is logged',
  MILLRACE_LOG_LEVEL: 'The least severe lines to log',
  MILLRACE_NAMESPACE: 'The prefix of topics, groups, Redis keys, publications and slots',
  MILLRACE_DATABASE_URL:
    'The store: the PostgreSQL database for configs, leases and cursors. Apps migrate it themselves',
  MILLRACE_SECRET_KEY: 'Encrypts the secrets in the store',
  MILLRACE_SECRET_KEY_PREVIOUS: 'The old key, while [changing to a new one](operating.md#rotate-the-secret-key)',
  MILLRACE_SECRETS_DIR: 'The folder where a `secretRef` finds its file',
  MILLRACE_ADMIN_TOKEN: "The API's first bearer token, which is always an admin",
  MILLRACE_DATA_DIR: '[The data folder](#the-data-folder)',
  MILLRACE_CONNECTORS: '[Connector apps](connectors.md#running-it) to run too, beside those of `--connector`',
  MILLRACE_LISTENER_RETRY_SECONDS: "The longest pause between a failed listener's retries",
  MILLRACE_KAFKA_BROKERS: "The brokers for Millrace's own topics",
  MILLRACE_KAFKA_REPLICATION_FACTOR:
    'Of the topics that Millrace makes. Left out: 3, or the number of brokers if fewer',
  MILLRACE_KAFKA_RETENTION_HOURS: 'How long the topics that Millrace makes keep changes',
  MILLRACE_DEFAULT_TOPIC_PARTITIONS: 'Partitions of the default worker topic. Give every app the same number',
  MILLRACE_REDIS_URL: 'A single Redis server, not Redis Cluster. `rediss://` turns TLS on',
  MILLRACE_WORKER_THREADS:
    "A worker's share of the partitions follows its share of the threads. Give the API the same number as the workers",
  MILLRACE_ASSIGNED_TOPIC_EXPIRATION_SECONDS: "How long a thread's subscription lasts without a refresh",
  MILLRACE_ASSIGNED_TOPIC_SUBSCRIPTION_REFRESH_SECONDS: 'How often it is refreshed: less than its expiration',
};

/** Those that a `@CompoundSetting` reads. */
export const SECURITY_MEANINGS = {
  ...tlsOf('MILLRACE_DATABASE', 'the store'),
  ...tlsOf('MILLRACE_REDIS', 'Redis'),
  MILLRACE_KAFKA_TLS: '`true` or `false`. Left out: `true` with a certificate, an authority or SASL',
  ...tlsOf('MILLRACE_KAFKA', 'Kafka'),
  MILLRACE_KAFKA_SASL_MECHANISM: '`PLAIN`, `SCRAM-SHA-256`, `SCRAM-SHA-512` or `OAUTHBEARER`',
  MILLRACE_KAFKA_SASL_USERNAME: 'Required by `PLAIN` and SCRAM',
  MILLRACE_KAFKA_SASL_PASSWORD: 'Required by `PLAIN` and SCRAM',
  MILLRACE_KAFKA_OAUTH_TOKEN_URL: 'The token endpoint: `https://`, or `http://` on loopback',
  MILLRACE_KAFKA_OAUTH_CLIENT_ID: 'Required with the endpoint',
  MILLRACE_KAFKA_OAUTH_CLIENT_SECRET: 'Required with the endpoint',
  MILLRACE_KAFKA_OAUTH_SCOPE: 'Sent to the endpoint, if set',
  MILLRACE_KAFKA_OAUTH_AUDIENCE: 'Sent to the endpoint, if set',
  ...tlsOf('MILLRACE_KAFKA_OAUTH', 'the endpoint'),
  MILLRACE_KAFKA_OAUTH_TOKEN_FILE: 'In place of the endpoint: a file that holds a token',
  MILLRACE_KAFKA_OAUTH_EXTENSIONS: 'SASL extensions for the broker, as `name=value,name=value`',
};

/** The command line reads these. */
export const COMMAND_MEANINGS = {
  MILLRACE_URL: "The API's address. Left out: the `millrace start` of [the current folder](cli.md#find-the-api)",
  MILLRACE_TOKEN: 'The bearer token to send there',
  XDG_STATE_HOME: 'Where `millrace sync` keeps its positions. Left out: `~/.local/state`',
  NO_COLOR: 'Turns colour off',
};
