import {
  createDatabase,
  createMongoDatabase,
  createMysqlDatabase,
  LocalOrg,
  startHttpServer,
  testKafka,
  testMariaDb,
  testMongo,
  type Database,
  type HttpServer,
  type MongoDatabase,
  type MysqlDatabase,
} from '@millrace/testing';
import { postgresAddresses, type Addresses } from './addresses';

const SHOP = `
  create table customers (id int primary key, name text, email text, phone text, notes text);
  create table orders (id int primary key, customer_id int, status text, amount numeric(12, 2), total numeric(12, 2),
    updated_at timestamptz not null default now());
  create table lines (order_id int, line int, sku text, quantity int, primary key (order_id, line));
  insert into customers select n, 'Customer ' || n, n || '@example.com', '555-01' || n, 'none' from generate_series(1, 10) n;
  insert into orders select n, n % 10 + 1, (array['draft', 'paid', 'shipped'])[n % 3 + 1], n * 10, n * 12 from generate_series(1, 50) n;
  insert into lines select id, n, 'sku-' || n, n from orders, generate_series(1, 3) n`;

const MYSQL_USERS = 'drop user if exists app, millrace; drop database if exists shop';

/** The servers behind the addresses that one page names. */
export class World {
  shop: Database;
  warehouse: Database;
  web: HttpServer;
  mysql?: MysqlDatabase;
  mongo?: MongoDatabase;
  brokers?: string[];
  readonly addresses: Addresses[number][] = [];
  private readonly closers: (() => Promise<unknown>)[] = [];

  /** Starts only those that `text` names. */
  async open(postgresUrl: string, text: string) {
    this.addresses.push(...postgresAddresses(postgresUrl));
    for (const name of ['shop', 'warehouse'] as const) {
      this[name] = await createDatabase(postgresUrl, { name });
      this.onClose(() => this[name].drop());
    }
    await this.shop.query(SHOP);
    this.web = await startHttpServer(() => ({ json: {} }));
    this.onClose(() => this.web.close());
    this.addresses.push([/https:\/\/[\w.-]+\.example\.com/g, this.web.url]);
    if (text.includes('kafka-1')) await this.openKafka();
    if (text.includes('@mysql')) await this.openMysql();
    if (text.includes('@mongo')) await this.openMongo();
    if (text.includes('.salesforce.com')) await this.openSalesforce();
  }

  onClose(close: () => Promise<unknown>) {
    this.closers.unshift(close);
  }

  async close() {
    for (const close of this.closers) await close();
  }

  private async openKafka() {
    this.brokers = (await testKafka()).brokers;
    this.addresses.push([/kafka-\d:9092/g, this.brokers[0]]);
  }

  private async openMysql() {
    const { url } = await testMariaDb();
    const mysql = (this.mysql = await createMysqlDatabase(url));
    this.onClose(() => mysql.query(MYSQL_USERS).then(() => mysql.drop()));
    await mysql.query(`${MYSQL_USERS}; create database shop; create user app identified by 'secret';
      grant select, process on *.* to app`);
    this.addresses.push([/(?<=@)mysql(:3306)?(?=\/)/g, new URL(url).host]);
  }

  private async openMongo() {
    const { url } = await testMongo();
    const mongo = (this.mongo = await createMongoDatabase(url, 'shop'));
    this.onClose(() => mongo.db.dropDatabase().then(() => mongo.close()));
    const order = { _id: 1, total: 12.5, address: { city: 'Oslo' }, createdAt: new Date(), card: '4111' };
    await (await mongo.create('orders')).insertOne(order);
    await mongo.create('customers');
    this.addresses.push([/mongodb:\/\/app:secret@mongo\/shop/g, url]);
  }

  private async openSalesforce() {
    const org = await LocalOrg.start({ Account: { Id: 'id', Name: 'string', AnnualRevenue: 'currency' } });
    this.onClose(() => org.close());
    this.addresses.push([/https:\/\/\w+\.my\.salesforce\.com/g, org.server.url]);
  }
}
