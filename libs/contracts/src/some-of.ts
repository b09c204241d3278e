/** The first few, and how many more there are. A single one more is named, which takes no more room. */
export function someOf(names: readonly string[], most = 5): string {
  const more = names.length - most;
  return more > 1 ? `${names.slice(0, most).join(', ')} and ${more.toLocaleString('en')} more` : names.join(', ');
}
