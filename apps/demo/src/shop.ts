import { readFile } from 'node:fs/promises';
import { createDatabase, openDatabase, type Database } from '@millrace/testing';

export const TABLES = ['customers', 'products', 'orders'];

export interface Sample {
  readonly shop: Database;
  readonly warehouse: Database;
}

// Shared with the compose file. The repository's root is three folders up, from here and from the bundle alike.
const PROCEDURES = new URL('../../../deploy/sample/shop.sql', import.meta.url);

/** Makes whatever an earlier run has not left on the server. */
export async function openSample(serverUrl: string): Promise<Sample> {
  const server = openDatabase(serverUrl, 'postgres');
  const open = async (name: string): Promise<Database> => {
    const found = await server.query('select from pg_database where datname = $1', [name]);
    return found.length > 0 ? openDatabase(serverUrl, name) : createDatabase(serverUrl, { name });
  };
  const sample = { shop: await open('shop'), warehouse: await open('warehouse') };
  await server.close();
  await sample.shop.query(await readFile(PROCEDURES, 'utf8'));
  const tables = await sample.shop.query('select from pg_tables where tablename = any ($1)', [TABLES]);
  if (tables.length === 0) await sample.shop.query('call open_shop()');
  return sample;
}

export async function trade({ shop }: Sample): Promise<void> {
  await shop.query('call trade()');
}
