import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Image } from '@millrace/local-pods';
import { blocksOf } from '@millrace/testing';

/** Puts the manual's connector app where its Dockerfile copies one, with the two files of a generated project. */
export function addOwnConnector(image: Image) {
  const { code: dockerfile } = blocksOf('docs/docker.md').find(({ language }) => language === 'dockerfile');
  const folder = join(image.mounts['/app'], dockerfile.match(/^COPY dist \/app(.*)/m)[1]);
  const guide = blocksOf('docs/connectors.md').flatMap(({ language, code }) => (language === 'js' ? code : []));
  const main = guide.find((code) => code.includes('runConnectorApp'));
  mkdirSync(folder);
  writeFileSync(join(folder, 'app.js'), guide.filter((code) => code !== main).join('\n'));
  writeFileSync(join(folder, 'main.js'), main.replace('./helpdesk.mjs', './app.js'));
}
