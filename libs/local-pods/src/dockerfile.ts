import { readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { REPOSITORY } from '@millrace/testing';

export interface Instruction {
  readonly verb: string;
  readonly text: string;
}

const linesOf = (file: string): string[] =>
  readFileSync(join(REPOSITORY, file), 'utf8')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('#'));

/** The instructions that follow each FROM. */
export function stagesOfDockerfile(): Instruction[][] {
  const stages: Instruction[][] = [];
  for (const line of linesOf('deploy/Dockerfile')) {
    const [verb, ...words] = line.split(' ');
    if (verb === 'FROM') stages.push([]);
    else stages.at(-1)?.push({ verb, text: words.join(' ') });
  }
  return stages;
}

export const textsOf = (stage: readonly Instruction[], wanted: string): string[] =>
  stage.flatMap(({ verb, text }) => (verb === wanted ? text : []));

/** Copies a file or folder of the repository, less what .dockerignore names. */
export async function copyFromContext(path: string, folder: string): Promise<void> {
  const ignored = linesOf('.dockerignore').map((pattern) => {
    const expression = pattern.replace(/\*\*\/|[*.]/g, (mark) => ({ '*': '[^/]*', '.': '\\.' })[mark] ?? '(.*/)?');
    return new RegExp(`^${expression}$`);
  });
  await cp(join(REPOSITORY, path), join(folder, path), {
    recursive: true,
    preserveTimestamps: true,
    filter: (file) => !ignored.some((pattern) => pattern.test(relative(REPOSITORY, file))),
  });
}
