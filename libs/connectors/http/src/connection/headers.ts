import { invalidField } from '@millrace/contracts';
import { isHeaderName, isReservedHeader } from '@millrace/templates';

export function requireSoundHeaderNames(names: readonly string[], path: string): void {
  const seen = new Set<string>();
  for (const name of names) {
    // A name that is malformed may be a whole header, with its secret.
    if (!isHeaderName(name))
      throw invalidField(path, 'has a name that no header can have', 'Write each as "Name": "value".');
    if (isReservedHeader(name)) throw invalidField(path, `has ${name}, which Millrace sets itself`, 'Leave it out.');
    if (seen.has(name.toLowerCase())) {
      throw invalidField(
        path,
        `has ${name} in two letter cases`,
        'Give it once. A stored one is kept until you send null in its place.',
      );
    }
    seen.add(name.toLowerCase());
  }
}

export function requireSoundHeaderValue(value: string, path: string): void {
  if (/^[\t -~]*$/.test(value)) return;
  throw invalidField(path, 'has a line break, or a character that is not ASCII');
}
