export const code = (text: string | number | boolean): string => `\`${text}\``;

/** A Markdown table, whose cells are Markdown too. */
export function table(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  return [heads, heads.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}

/** Plain text, such as an error's fix, as Markdown that shows the same. */
export function plain(text: string): string {
  return text
    .split(/(`[^`]*`)/)
    .map((part, index) => (index % 2 ? part : part.replace(/[<*[\\]/g, '\\$&').replace(/\bMILLRACE_\w+/g, code)))
    .join('');
}
