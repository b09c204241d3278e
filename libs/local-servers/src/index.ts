export { findChromium } from './chromium';
export { lockFile } from './file-lock';
export { findJava } from './java';
export { KAFKA_ARTIFACTS, startKafka, type LocalKafka } from './kafka';
export { startMariaDb } from './mariadb';
export { mavenArtifacts, type MavenProject } from './maven';
export { mongoClientOf, startMongo, type LocalMongo } from './mongodb';
export { OwnedProcess, type Command, type Exit } from './owned-process';
export { startPgBouncer } from './pgbouncer';
export { freePort } from './ports';
export { startPostgres, type LocalPostgres } from './postgres';
export { findPostgresTool, installPostgres } from './postgres-program';
export { startRedis, type LocalRedis } from './redis';
export type { LocalServer } from './server';
export { findTool, NO_SERVERS } from './tools';
export { Watchdog } from './watchdog';
export {
  DEBEZIUM_JDBC_SINK,
  DEBEZIUM_POSTGRES,
  DEBEZIUM_VERSION,
  JSON_CONVERTER,
  startKafkaConnect,
  type ConnectorProperties,
  type LocalKafkaConnect,
} from './kafka-connect';
