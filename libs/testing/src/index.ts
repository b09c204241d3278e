export { ApiClient, type ApiReply } from './api-client';
export { AppProcess, type App, type AppOptions, type Environment } from './app-process';
export { makeCertificates, type Certificates } from './certificates';
export { createDatabase, openDatabase, type Database } from './database';
export { createMysqlDatabase, type MysqlDatabase } from './mysql-database';
export { mirrorTables, waitForListener, type ListenerStatus, type Mirror } from './listeners';
export { childrenOf, cpuSeconds, peakResidentBytes, resetPeakResident, treeCpuSeconds } from './process-usage';
export {
  CLUSTER_APPS,
  ROUTES,
  startCluster,
  startStandalone,
  type Cluster,
  type ClusterApp,
  type Product,
  type Route,
  type Standalone,
} from './product';
export { testKafka, testMariaDb, testMongo, testPostgres, testPostgresMajor, testRedis } from './shared-servers';
export { differenceBetween, tableChecksum, withOneTextForm } from './table-checksum';
export { startProxy, writesToTopic, type RequestMatcher, type TcpProxy } from './tcp-proxy';
export { waitFor, type WaitOptions } from './wait-for';
export { changeOf, textTable } from './changes';
export { randomHistory, sortedRows, type History } from './random-history';
export { applyOneByOne, randomRules } from './rules-oracle';
export { DestinationFeed, type Sketch } from './destination-feed';
export { FUZZ_RUNS, damage, damagedSequence, isSound, noise, unlessRefused } from './fuzz';
export { Dice, FULL_SIZE, TEST_SEED } from './seeded';
export { BUILT_APPS, packagesLoadedBy } from './built-apps';
export { historyOf, numberArrivals, overtakenIn, recordHistory, staleCopiesIn, trailOf } from './history';
export {
  NEXT_VERSION,
  randomTransaction,
  randomWrite,
  repeatUntilStopped,
  versionedRows,
  versionedTable,
} from './random-writes';
export { startHttpServer, type Answer, type HttpScript, type HttpServer, type ReceivedRequest } from './http-server';
export { LocalOrg } from './salesforce/local-org';
export { MockRegistry } from './mock-registry';
export { asText, debeziumSource, recordDebezium, type TextRecord } from './debezium/record';
export { debeziumRecording, saveDebeziumRecording } from './debezium/recording';
export { DEBEZIUM_STORY } from './debezium/story';
export { DEBEZIUM_VARIANTS } from './debezium/variants';
export { createTopics, offsetsOf, readTopics, withKafkaAdmin } from './topic-reader';
export { MemoryFeed, memorySource } from './memory-feed';
export { SHORT_OPLOG, createMongoDatabase, rollOplog, type AnyDocuments, type MongoDatabase } from './mongo-database';
export { TestTopic, type TestMessage } from './test-topic';
export { blockOf, blocksIn, blocksOf, manualPages, REPOSITORY, textOfPage, tokensOf, type Block } from './manual-pages';
export { launchBrowser, WatchedPage, type Browser, type Locator, type Page, type PageOptions } from './browser';
