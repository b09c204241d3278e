import { MillraceError } from './errors';

/** Raise one whenever an earlier release could misread what this one stores, and record a sample: see docs/stored-formats.md. */
export const FORMAT_VERSIONS = {
  /** The number of its latest migration. */
  store: 2,
  frames: 1,
  control: 1,
  registry: 1,
  destination: 1,
  dataFolder: 1,
  runner: 1,
} as const;

export type StoredFormat = keyof typeof FORMAT_VERSIONS;

/** Call it before anything is changed. `subject` starts a sentence. */
export function requireKnownFormat(format: StoredFormat, found: number, subject: string): void {
  if (found <= FORMAT_VERSIONS[format]) return;
  throw new MillraceError(
    'FORMAT_TOO_NEW',
    `${subject} is from a newer release of Millrace: its format is ${found}, and this release reads up to ${FORMAT_VERSIONS[format]}.`,
  );
}
