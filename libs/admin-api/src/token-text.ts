import { createHash, randomBytes } from 'node:crypto';

/** The prefix lets a scanner of secrets know one. */
const PREFIXES = { issued: 'mrt', session: 'mrs', code: 'mrc' };
type TokenKind = keyof typeof PREFIXES;

export function newToken(kind: TokenKind = 'issued'): string {
  return `${PREFIXES[kind]}_${randomBytes(32).toString('base64url')}`;
}

export function kindOfToken(token: string): TokenKind | undefined {
  const [, prefix] = /^(\w{3})_[\w-]{43}$/.exec(token) ?? [];
  return (Object.keys(PREFIXES) as TokenKind[]).find((kind) => PREFIXES[kind] === prefix);
}

/** An issued token has 256 random bits, so a salt or a slow hash would add nothing. */
export function digestOf(token: string | Buffer): Buffer {
  return createHash('sha256').update(token).digest();
}
