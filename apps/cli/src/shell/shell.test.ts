import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { shellWord } from '@millrace/api-client';
import { COMMANDS } from '../commands';
import { progressLine, Rate } from '../terminal/progress';
import { changeLines } from '../terminal/rows';
import { table } from '../terminal/table';
import { red, render, safeJson } from '../terminal/text';
import { runCli } from '../testing/run-cli';
import { findApi } from './find-api';

describe('the command line', () => {
  test('has a version, and help with an example for each command', async () => {
    const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
    expect(await runCli(['--version'])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
    for (const { usage } of COMMANDS) {
      const words = usage.split(' ').filter((word) => /^\w/.test(word));
      const { code, stdout } = await runCli([...words, '--help']);
      expect([code, stdout.split('Examples:')[1]]).toEqual([0, expect.stringContaining(`millrace ${words.join(' ')}`)]);
    }
  });

  test.each([
    [['statsu'], 'Did you mean status?'],
    [['verify'], "Missing required argument 'listener'"],
    [['enable', 'a', '--timeout', '1e3'], 'a whole number from 1 to 86400'],
    [['backfill', 'a', '--table', ''], 'An empty value was given for table'],
    [['backfill', 'a', '--key', '{id: 1}'], 'is not valid JSON'],
    [['sync', 'a', 'b', '--filter', 'x', '--filter', 'y'], 'only once'],
    [['sync', 'a', 'b', '--table', 't', '--remove'], 'for a whole sync'],
    [['postgres://app:hunter2@db/shop'], 'postgres://app:***@db/shop'],
  ])('refuses %j with the cause and a fix', async (argv, cause) => {
    const { code, stdout, stderr } = await runCli(argv);
    expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining(cause)]);
    expect(stderr).toContain('Fix: ');
    expect(JSON.parse((await runCli([...argv, '--json'])).stdout).error).toMatchObject({
      message: expect.stringContaining(cause),
    });
  });

  test('colours only a terminal, and not under NO_COLOR', async () => {
    const errorOn = async (options) => (await runCli(['verify'], options)).stderr;
    expect(await errorOn({ tty: true })).toContain('\x1b[31m');
    expect(await errorOn({ tty: true, env: { NO_COLOR: '1' } })).toBe(await errorOn({}));
  });

  test('ends quietly when nobody reads it', () => {
    const script = '{ dist/apps/cli/main.js sync --help; echo "status $?" >&2; } | true';
    expect(spawnSync('sh', ['-c', script], { encoding: 'utf8' }).stderr).toBe('status 0\n');
  });
});

describe("the data folder's token", () => {
  const cwd = mkdtempSync(join(tmpdir(), 'millrace-cli-'));
  mkdirSync(join(cwd, '.millrace'));
  writeFileSync(join(cwd, '.millrace/admin-token'), 'kept');
  afterAll(() => rmSync(cwd, { recursive: true }));

  test.each([
    [{}, 'http://127.0.0.1:8420', 'kept'],
    [{ MILLRACE_HOST: '0.0.0.0', MILLRACE_PORT: '9000' }, 'http://127.0.0.1:9000', 'kept'],
    [{ MILLRACE_URL: 'http://127.0.0.1:8420/' }, 'http://127.0.0.1:8420', 'kept'],
    [{ MILLRACE_URL: 'https://example.com/cdc/v1/', MILLRACE_TOKEN: 'given' }, 'https://example.com/cdc', 'given'],
  ])('is used under %j only for the local standalone', (env, url, token) => {
    expect(findApi({ env, cwd })).toEqual({ url, token });
  });

  test.each([
    { MILLRACE_URL: 'https://example.com' },
    { MILLRACE_URL: 'http://127.0.0.1:9000' },
    { MILLRACE_HOST: 'example.com' },
    { MILLRACE_HOST: '127.0.0.1.example.com' },
  ])('is withheld under %j', (env) => {
    expect(() => findApi({ env, cwd })).toThrow('There is no token for');
  });
});

describe('text', () => {
  const HOSTILE = 'a\x1b[2J\x9b\u202e\n\x7fb';

  test('stays text, in colour and in JSON too', () => {
    expect(render(red(HOSTILE), true)).toBe('\x1b[31ma\\u001b[2J\\u009b\\u202e\\n\\u007fb\x1b[39m');
    expect(safeJson({ HOSTILE })).toMatch(/^[ -~]+$/);
    expect(JSON.parse(safeJson({ HOSTILE }, 2))).toEqual({ HOSTILE });
  });

  test('is one word to a shell', () => {
    const word = `it's $HOME; "x"`;
    expect(spawnSync('sh', ['-c', `printf %s ${shellWord(word)}`], { encoding: 'utf8' }).stdout).toBe(word);
  });

  test('lines up by its width on the screen', () => {
    const rows = [
      ['注文', '1'],
      [red('ab'), '100'],
    ];
    expect(table(rows, { alignRight: [1] }).map((line) => render(line))).toEqual(['注文    1', 'ab    100']);
  });

  test('of a row tells NULL, empty and unsent values apart', () => {
    const change = {
      columns: ['a', 'b', 'c', 'constructor'],
      before: { a: null, b: '', c: '1' },
      after: { a: 'NULL', b: ' x', c: '1' },
    };
    expect(changeLines(change).map((line) => render(line).trim().replace(/ {2,}/, ': '))).toEqual([
      'a: NULL → "NULL"',
      'b: "" → " x"',
      'c: 1',
      'constructor: (not sent)',
    ]);
  });
});

describe('progress', () => {
  const work = { label: 'Copying', noun: 'row', done: 250_000, total: 1_000_000 };

  test('shows a bar, the recent rate and the time left', () => {
    const rate = new Rate();
    expect([rate.of(0, 0), rate.of(200_000, 9_000), rate.of(250_000, 19_000)]).toEqual([null, 200_000 / 9, 5_000]);
    expect(render(progressLine(work, 5_000, true))).toBe(
      'Copying  ████░░░░░░░░░░░░ 25%  250,000 rows  5,000/s  2.5 min left',
    );
  });

  test('promises nothing once the estimate is passed, or while nothing moves', () => {
    expect(render(progressLine({ ...work, total: 10 }, 5, true))).toBe('Copying  250,000 rows  5/s');
    expect(render(progressLine(work, 0, false))).toBe('Copying  25%  250,000 rows  0/s');
  });
});
