import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { blocksOf } from '@millrace/testing';
import { readRequest, workspaceApp } from './index';

test.each<[object, RegExp]>([
  [{ name: 'acme' }, /one of --source and --destination/],
  [{ name: 'acme', source: true, destination: true }, /one of --source and --destination/],
  ...['', 'a', 'Acme', '1st', 'a b', 'a/b', 'a--b', "a'b", 'a\n', 'a'.repeat(41)].map((name): [object, RegExp] => [
    { name, source: true },
    /cannot be a connector's name/,
  ]),
  [{ name: 'postgres', destination: true }, /is built in/],
  [{ name: 'postgres-cdc', source: true }, /is built in/],
])('%j is refused', (given: any, message) => {
  expect(() => readRequest(given)).toThrow(message);
});

test('in this repository it writes one app under its name, and over none that exists', () => {
  const request = readRequest({ name: 'acme-crm', source: true });
  const { folder, files } = workspaceApp(request, () => false);
  expect([folder, JSON.parse(files['project.json']).name]).toEqual(['apps/acme-crm-connector', 'acme-crm-connector']);
  expect(Object.values(files).join()).not.toMatch(/example-name|COMMANDS|'\.\.\//);
  expect(() => workspaceApp(request, (path) => path === folder)).toThrow(/already exists/);
});

test('a generated source runs the conformance kit as the manual says to', () => {
  const [{ code }] = blocksOf('docs/conformance.md');
  expect(readFileSync(new URL('templates/source/conformance.ts', import.meta.url), 'utf8')).toContain(code);
});
