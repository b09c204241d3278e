export type Environment = Readonly<Record<string, string | undefined>>;

/** Neither quotes the text, which may be a secret. */
export type Complain = (message: string, fix: string) => void;

const REFERENCE = /\$\$\{|\$\{(?:([A-Za-z_]\w*)(?::-((?:(?!\$\{)[^}])*))?\})?/g;

export const escapeVariables = (text: string): string => text.replaceAll('${', () => '$${');

/** Fills in `${VAR}` and `${VAR:-default}`, and turns `$${` into `${`. What a variable holds is never read again. */
export function fillVariables(text: string, environment: Environment, complain: Complain): string {
  return text.replace(REFERENCE, (match, name: string | undefined, fallback: string | undefined) => {
    if (match === '$${') return '${';
    if (name === undefined) {
      complain(
        'A "${" begins no variable.',
        'Write ${NAME} or ${NAME:-default}. For the characters themselves, write $${.',
      );
      return '';
    }
    const value = Object.hasOwn(environment, name) ? environment[name] : undefined;
    if (fallback !== undefined) return value || fallback;
    if (value === undefined)
      complain(`The variable ${name} is not set.`, `Set it, or give it a default: \${${name}:-default}.`);
    return value ?? '';
  });
}
