export interface SqlType {
  /** Without its modifiers and brackets. */
  readonly name: string;
  readonly modifiers: readonly number[];
  readonly isArray: boolean;
}

export function parseType(type: string): SqlType {
  return {
    name: type.replace(/\([-\d, ]+\)|\[\]$/g, ''),
    modifiers: /\(([-\d, ]+)\)/.exec(type)?.[1].split(',').map(Number) ?? [],
    isArray: type.endsWith('[]'),
  };
}
