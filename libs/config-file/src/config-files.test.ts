import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ConfigFiles, exportYaml, showPlace, toYaml } from './index';

const SECRET = 'hunter2';
const read = (text, environment = {}) => new ConfigFiles([{ file: 'a.yaml', text }], environment);
const shown = (faults) => faults.map(({ place, message }) => `${place ? showPlace(place) : '-'} ${message}`);
const withValue = (text, environment?) => read(`listeners:\n  a:\n    v: ${text}\n`, environment);

function valueOf(text, environment?) {
  const { config, faults } = withValue(text, environment) as any;
  expect(faults).toEqual([]);
  return config.listeners.a.v;
}

describe('a value', () => {
  test.each([
    'no',
    'On',
    'NULL',
    '1e3',
    '007',
    '0x1F',
    '1.0',
    '1.50',
    '-0',
    '12345678901234567890',
    '2027-01-04',
    '12:30',
    '.inf',
  ])('%s stays as it is written', (text) => expect(valueOf(text)).toBe(text));

  test('is a number, a boolean or null only where that loses nothing', () => {
    expect(valueOf('[12, -1.5, true, null, ~, "12", !!str 12]')).toEqual([12, -1.5, true, null, null, '12', '12']);
  });

  test("in a query of the user's own is refused where it may be a number or text", () => {
    expect(shown(withValue('{pipeline: [{$gt: 1.50}, {$lt: 2.5}, {$eq: "1.50"}]}').faults)).toEqual([
      'a.yaml:3:26 This number cannot be kept as it is written.',
    ]);
  });

  test.each([
    ['${A}', 'x: [1] # ${B}\n"'],
    ['${N}', '12'],
    ['a${N}b${NONE:-c:d}${EMPTY:-e}${EMPTY}', 'a12bc:de'],
    ['$${A} $$ $A $$${A}', '${A} $$ $A $${A}'],
    ['x # ${NONE}', 'x'],
  ])('%s is filled in as one text', (text, expected) => {
    expect(valueOf(text, { A: 'x: [1] # ${B}\n"', N: '12', EMPTY: '' })).toBe(expected);
  });
});

test('line ends, the case of the maps and JSON make no difference', () => {
  const clean = 'syncs:\n  a:\n    key: [id]\n    text: |\n      one\n      two\n';
  const { config } = read(clean);
  expect(config).toEqual({ syncs: { a: { key: ['id'], text: 'one\ntwo\n' } } });
  for (const text of [
    clean.replaceAll('\n', '\r\n'),
    clean.replace('syncs', 'SYNCS'),
    JSON.stringify(config, null, '\t'),
  ])
    expect(read(text).config).toEqual(config);
});

test('anchors, merges and several documents make one config', () => {
  const text =
    'x-base: &base {a: 1, b: 2}\nsyncs:\n  one: {b: 3, <<: *base}\n  two: *base\n---\nsyncs:\n  ${ENV}-three: {}\n---\n';
  expect(read(text, { ENV: 'eu' }).config).toEqual({
    syncs: { one: { a: 1, b: 3 }, two: { a: 1, b: 2 }, 'eu-three': {} },
  });
});

describe('faults', () => {
  test("come all at once, and the API's are placed among them", () => {
    const files = read(
      [
        'connections:',
        '  shop:',
        '    url: postgres://${USER}:${PASSWORD}@db',
        'listeners:',
        '  a: {}',
        '  a: {}',
        '  b: {topic: {}}',
        '  b.topic:',
        '    Topic:',
        '      tables:',
        '        - x',
        '        - 2027',
      ].join('\n'),
    );
    expect(files.config).toMatchObject({ connections: { shop: null }, listeners: { a: null, b: {} } });
    const found = [
      ['listeners.b.topic.topic.tables.1', 'It must be of type string.'],
      ['listeners.b.dataSyncConfig', 'It is required.'],
      ['listeners.a', 'It is null.'],
      ['listeners.stored.topic', 'It clashes.'],
    ].map(([path, message]) => ({ code: 'INVALID_CONFIG', path, message, fix: 'Mend it.' }));
    const all = files.withFaults(found);
    expect(shown(all)).toEqual([
      'a.yaml:3:10 The variable USER is not set.',
      'a.yaml:3:10 The variable PASSWORD is not set.',
      'a.yaml:6:3 There is a second entry for "a". The first is at a.yaml:5:3.',
      'a.yaml:7:3 In the listener "b": It is required.',
      'a.yaml:12:11 In the listener "b.topic": It must be of type string.',
      '- At listeners.stored.topic: It clashes.',
    ]);
    expect(all[4].fix).toBe('Put it in quotes.');
  });

  test.each([
    `*${SECRET}`,
    `!${SECRET}`,
    `&${SECRET}`,
    `@${SECRET}`,
    `"${SECRET}`,
    `"\\q${SECRET}"`,
    `|${SECRET}`,
    `[a] ${SECRET}`,
    `${SECRET}: x`,
    `\${${SECRET}`,
    `{{${SECRET}}}`,
    '{url: ${A}}',
  ])('of %s name the line and a fix, and not the text', (text) => {
    const { faults } = withValue(text);
    expect(faults[0]).toMatchObject({ fix: expect.stringMatching(/quote|\$\$/), place: { line: expect.any(Number) } });
    expect(JSON.stringify(faults)).not.toContain(SECRET);
  });

  test.each([
    ['listener: {}', /has no "listener"/],
    ['listeners:\n  - a', /not a list/],
    ['just text', /no config/],
    ['listeners:\n\ta: {}', /tab/],
    [`a: ${'['.repeat(1_000_000)}`, /nested/],
    [
      `x-0: &0 lol\n${Array.from({ length: 30 }, (_, at) => `x-${at + 1}: &${at + 1} [*${at}, *${at}, *${at}]`).join('\n')}`,
      /16 MiB/,
    ],
  ])('of structure keep the config from the API (%#)', (text, message) => {
    const { config, faults } = read(text);
    expect([config, faults[0].message]).toEqual([undefined, expect.stringMatching(message)]);
  });
});

test('files, folders and standard input are read together', async () => {
  const cwd = await mkdtemp(join(tmpdir(), 'millrace-config-'));
  const contents = {
    'config/a.yml': '\uFEFFtopics: {a: {}}',
    'config/deep/b.JSON': '{"$schema": "x", "topics": {"b": {}}}',
    'config/millrace.schema.json': '{"type": "object"}',
    'config/.hidden/c.yaml': 'nonsense',
    'config/README.md': 'nonsense',
    'latin.yaml': Buffer.from('topics: {caf\xe9: {}}', 'latin1'),
    'empty.yaml': '# nothing\n',
    'huge.yaml': Buffer.alloc(9 * 1024 * 1024, '#'),
  };
  for (const [path, content] of Object.entries(contents)) {
    await mkdir(dirname(join(cwd, path)), { recursive: true });
    await writeFile(join(cwd, path), content);
  }
  const readAll = (paths, input = '') => ConfigFiles.read(paths, { cwd, stdin: Readable.from([input]) }, {});

  expect((await readAll(['config', 'config/a.yml', '-'], 'topics: {c: {}}')).config).toEqual({
    topics: { a: {}, b: {}, c: {} },
  });
  expect(shown((await readAll(['config', '-', 'none', 'latin.yaml', 'huge.yaml'], 'topics: {a: {}}')).faults)).toEqual([
    '(standard input):1:10 There is a second entry for "a". The first is at config/a.yml:1:10.',
    'huge.yaml The config is larger than 8 MiB.',
    'latin.yaml It is not UTF-8 text.',
    'none There is no such file or folder.',
  ]);
  expect(shown((await readAll(['empty.yaml'])).faults)).toEqual(['empty.yaml There is no config in it.']);
  await rm(cwd, { recursive: true });
});

describe('what is written', () => {
  test('reads back as the same', () => {
    const piece = fc.constantFrom(
      ...'$ { } ${ $${ << ~ no null true 1 007 1e3 . - # : " \' \\ * & ! é'.split(' '),
      ' ',
      '\n',
      '\r',
      '\t',
      '\x1b',
    );
    const text = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
    const value = fc.oneof(
      text,
      fc.integer(),
      fc.boolean(),
      fc.array(text, { maxLength: 2 }),
      fc.constantFrom(null, 0.001),
    );
    const bodies = fc.dictionary(text, fc.dictionary(text, value, { maxKeys: 3 }), { maxKeys: 3 });
    fc.assert(
      fc.property(bodies, (syncs) => {
        expect(read(toYaml({ syncs }, { header: ['a\nb: c'] })).config).toEqual({ syncs });
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test('as an export names a variable of its own for each secret, and can use them', () => {
    const exported = {
      config: {
        connections: { 'my shop': { url: 'postgres://app@db' }, 'my-shop': { url: 'postgres://app@db', tls: {} } },
      },
      secrets: [
        { path: ['connections', 'my shop', 'url'], inUrl: true },
        { path: ['connections', 'my-shop', 'url'], inUrl: true },
        { path: ['connections', 'my-shop', 'tls', 'key'], inUrl: false },
      ],
    };
    expect(exportYaml(exported, false)).toContain('#   connections.my-shop.tls.key: ${MY_SHOP_TLS_KEY}');
    expect(read(exportYaml(exported, false)).config).toEqual(exported.config);
    expect(
      read(exportYaml(exported, true), { MY_SHOP_URL: 'a', MY_SHOP_URL_2: 'b', MY_SHOP_TLS_KEY: 'c' }).config,
    ).toEqual({
      connections: { 'my shop': { url: 'a' }, 'my-shop': { url: 'b', tls: { key: 'c' } } },
    });
  });
});
