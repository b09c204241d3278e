import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { manualPages, REPOSITORY, textOfPage, tokensOf } from '@millrace/testing';

const tokensIn = (page, ...types) => tokensOf(textOfPage(page)).filter(({ type }) => types.includes(type)) as any[];
const exists = (path) => existsSync(join(REPOSITORY, path));

/** As GitHub makes them. */
const anchorsOf = (page) =>
  tokensIn(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  tokensIn(page, 'link', 'image')
    .filter(({ href }) => !/^\w+:/.test(href))
    .map(({ href }) => {
      const [path, anchor] = href.split('#');
      return { href, anchor, target: path ? join(dirname(page), path) : page };
    });

test.each(manualPages())('every link, anchor and path of the source in %s leads somewhere', (page) => {
  const broken = linksOf(page).filter(
    ({ target, anchor }) => !exists(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  const paths = tokensIn(page, 'codespan')
    .map(({ text }) => text)
    .filter((text) => /^(apps|libs|deploy|tools)\/[\w./-]+$/.test(text) && !text.includes('acme'));
  expect([...broken.map(({ href }) => href), ...paths.filter((path) => !exists(path))]).toEqual([]);
});

test('the index lists every page', () => {
  const listed = ['docs/README.md', ...linksOf('docs/README.md').map(({ target }) => target)];
  expect(manualPages().filter((page) => page.startsWith('docs/') && !listed.includes(page))).toEqual([]);
});
