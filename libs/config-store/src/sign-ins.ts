import type { Database } from './database';

/** Of each kind, for one owner. The oldest give way. */
const MAX_KEPT = 200;

/** A sign-in code, or the session that one was exchanged for. */
export interface SignIn {
  /** The SHA-256 of its secret, in hex. */
  readonly hash: string;
  readonly kind: 'code' | 'session';
  /** The name of the token that it acts as. */
  readonly owner: string;
  /** Ties it to that token's value, so that it ends when the token is replaced. */
  readonly proof: string;
}

export class SignIns {
  constructor(private readonly database: Database) {}

  /** Gives when it expires. */
  async add({ hash, kind, owner, proof }: SignIn, lifeMs: number): Promise<Date> {
    const [{ until }] = await this.database.query<{ until: Date }>(
      `WITH pruned AS (
         DELETE FROM millrace_store.sign_ins WHERE expires_at < now() OR hash IN (
           SELECT hash FROM millrace_store.sign_ins WHERE owner = $2 AND kind = $3 ORDER BY expires_at DESC OFFSET $6))
       INSERT INTO millrace_store.sign_ins VALUES ($1, $2, $3, $4, now() + $5 * interval '1 millisecond')
       RETURNING expires_at AS until`,
      [hash, owner, kind, proof, lifeMs, MAX_KEPT - 1],
    );
    return until;
  }

  find(hash: string): Promise<SignIn | undefined> {
    return this.one('SELECT * FROM millrace_store.sign_ins WHERE hash = $1 AND expires_at > now()', hash);
  }

  /** Of several requests that race, one gets it. */
  take(hash: string): Promise<SignIn | undefined> {
    return this.one('DELETE FROM millrace_store.sign_ins WHERE hash = $1 AND expires_at > now() RETURNING *', hash);
  }

  private async one(sql: string, hash: string): Promise<SignIn | undefined> {
    return (await this.database.query<SignIn>(sql, [hash])).at(0);
  }
}
