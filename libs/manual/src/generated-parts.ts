import * as markdown from 'prettier/plugins/markdown';
import { format } from 'prettier/standalone';

const PART = /^<!-- generated: (.+?) -->$.*?^<!-- \/generated -->$/gms;

export const partsIn = (page: string): string[] => [...page.matchAll(PART)].map(([, name]) => name);

/** The page, with each generated part as the code now gives it. */
export async function regenerated(page: string, references: Record<string, () => string>): Promise<string> {
  const parts = new Map<string, string>();
  for (const name of partsIn(page)) {
    if (!(name in references)) throw new Error(`There is no reference "${name}". Add it to REFERENCES.`);
    parts.set(name, await format(references[name](), { parser: 'markdown', plugins: [markdown] }));
  }
  return page.replace(
    PART,
    (_, name: string) => `<!-- generated: ${name} -->\n\n${parts.get(name)}\n<!-- /generated -->`,
  );
}
