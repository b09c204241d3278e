import { APP_SETTINGS, declaredIn, MEANINGS, ServiceSettings } from '@millrace/service';
import { code, plain, table } from './table';

interface Use {
  readonly app: string;
  readonly expected: string;
  readonly isOptional: boolean;
  readonly initial?: string | number | string[];
}

const APPS = Object.keys(APP_SETTINGS);

function usesOf(wanted: string): Use[] {
  return Object.entries(APP_SETTINGS).flatMap(([app, groups]) =>
    [ServiceSettings, ...Object.values<new () => object>(groups)]
      .map((Group) => new Group())
      .flatMap((group) =>
        Object.entries(declaredIn(group))
          .filter(([, { variable }]) => variable === wanted)
          .map(([property, { rule, isOptional }]) => {
            const initial = Reflect.get(group, property) as Use['initial'];
            return { app, expected: rule.expected, isOptional, initial };
          }),
      ),
  );
}

function defaultOf(variable: string, uses: readonly Use[]): string {
  const [{ initial }] = uses;
  if (variable === 'MILLRACE_PORT') return "[the app's](#apps)";
  if (initial !== undefined) return String(initial) && code(String(initial));
  if (uses.every(({ isOptional }) => isOptional)) return '';
  return uses.some(({ isOptional }) => isOptional) ? 'required in a cluster' : 'required';
}

function readersOf(uses: readonly Use[]): string {
  const others = APPS.filter((name) => !uses.some(({ app }) => app === name));
  if (others.length > 1) return uses.map(({ app }) => app).join(', ');
  return others.length === 0 ? 'all' : `all but ${others[0]}`;
}

export function settingsReference(): string {
  const rows = Object.entries(MEANINGS).map(([variable, meaning]) => {
    const uses = usesOf(variable);
    const expected = plain(uses[0].expected).replace(/\w+:\/\/[^\s,]+/, code);
    return [code(variable), defaultOf(variable, uses), readersOf(uses), `${meaning}. Must be ${expected}.`];
  });
  return table(['Variable', 'Default', 'Read by', 'Meaning'], rows);
}

export function meaningsTable(meanings: Readonly<Record<string, string>>): string {
  return table(
    ['Variable', 'Meaning'],
    Object.entries(meanings).map(([variable, meaning]) => [code(variable), meaning]),
  );
}
