import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { REPOSITORY } from '@millrace/testing';
import { code, table } from './table';

const LAYERS = ['contracts', 'pure', 'engine', 'drivers', 'connector', 'adapters', 'runtime', 'nest', 'tools'];

export function layersReference(): string {
  const root = join(REPOSITORY, 'libs');
  const projects = readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('project.json'))
    .sort();
  const librariesOf = (layer: string): string[] =>
    projects.filter((path) => readFileSync(join(root, path), 'utf8').includes(`"layer:${layer}"`)).map(dirname);
  return table(
    ['Layer', 'Libraries'],
    LAYERS.map((layer) => [layer, librariesOf(layer).map(code).join(', ')]),
  );
}
