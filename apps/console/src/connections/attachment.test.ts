import { expect, test } from '@jest/globals';
import { addressOf, nameFor } from './attachment';

const SCHEMA = { properties: { url: { 'x-secret': 'url' as const } } };

test.each([
  ['postgres://app:secret@db:5432/shop?sslmode=require', 'shop'],
  ['postgres://app:123/secret@db/shop', 'shop'],
  ['postgres://app:secret@db', 'type'],
  ['https://hooks.example.com/secret', 'hooks'],
  ['http://127.0.0.1/secret', 'type'],
  ['host=db password=secret', 'type'],
])('%s is named %s, and never by a secret', (url, name) => {
  expect(nameFor({ type: 'type', url }, SCHEMA)).toBe(name);
});

test('an address is shown without its password, even one that is not escaped', () => {
  expect(addressOf({ url: 'postgres://app:p@ss/w@db/shop' }, SCHEMA)).toBe('postgres://app:••••••@db/shop');
});
