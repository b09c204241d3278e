import { MillraceError } from './errors';

/** `complaint` continues a sentence about the field. */
export function invalidField(path: string, complaint: string, fix?: string): MillraceError {
  return new MillraceError('INVALID_CONFIG', `${path} ${complaint}.`, { path, fix });
}

export function refuseRepeats(names: readonly string[], path: string): void {
  const seen = new Set<string>();
  const repeated = names.find((name) => seen.size === seen.add(name).size);
  if (repeated === undefined) return;
  throw new MillraceError('INVALID_CONFIG', `Two columns would be called ${repeated}.`, {
    path,
    fix: 'Give one of them another name.',
  });
}
