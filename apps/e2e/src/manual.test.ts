import { expect, test } from '@jest/globals';
import { blocksIn, blocksOf, manualPages } from '@millrace/testing';
import { postgresAddresses, withOwnAddresses } from './manual/addresses';
import { faultOf, isRunHere } from './manual/blocks';
import { Reading } from './manual/reading';
import { Stage } from './manual/stage';

const stage = new Stage();

test('every block of the manual is run, or is excused', () => {
  const faults = manualPages().flatMap((page) =>
    blocksOf(page).map((block) => ({ page, starts: block.code.slice(0, 60), fault: faultOf(page, block) })),
  );
  expect(faults.filter(({ fault }) => fault)).toEqual([]);
});

test.each(['', 'yaml', 'sh not-run=slow', 'sh not-run=docker', 'sh tested-by=README.md', 'sh untill=x', 'text'])(
  'a command in a block marked "%s" would not pass',
  (marks) => {
    const [block] = blocksIn(`\`\`\`${marks}\nmillrace status\n\`\`\``);
    expect(faultOf('docs/new.md', block)).toEqual(expect.any(String));
  },
);

test.each([
  'postgres://app:secret@other.invalid/shop',
  'http://127.0.0.1:1/',
  '{"bootstrapServers": "other.invalid:9092"}',
  'Server=other.invalid;',
  'database.hostname=other.invalid',
])("a block that names a host which is not the test's own is refused: %s", (text) => {
  expect(() => withOwnAddresses(text, postgresAddresses(stage.postgres.url))).toThrow('no server for');
});

test.each(manualPages().filter((page) => blocksOf(page).some(isRunHere)))(
  '%s works as it is written',
  (page) => Reading.follow(stage, page),
  10 * 60_000,
);
