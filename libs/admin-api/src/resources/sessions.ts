import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Session, SignInCode } from '@millrace/api-client';
import type { SignIn } from '@millrace/config-store';
import { MillraceError } from '@millrace/contracts';
import { type Caller, SETTING_ADMIN } from '../caller';
import type { AdminApiOptions } from '../options';
import { digestOf, kindOfToken, newToken } from '../token-text';

const LIFE_MS = { code: 15 * 60_000, session: 7 * 24 * 3_600_000 };

const hashOf = (secret: string): string => digestOf(secret).toString('hex');

/** Keyed by the sign-in's own secret, which the store lacks, so that it is no help in guessing the admin token. */
const proofOf = (secret: string, tokenHash: string): string =>
  createHmac('sha256', secret).update(tokenHash).digest('hex');

interface Owner {
  readonly caller: Caller;
  readonly tokenHash: string;
}

/**
 * Says who a bearer token is, and signs browsers in, so that no lasting token is in a link or kept by a page. Nothing is
 * cached, so that a revocation holds at once on every replica.
 */
export class Sessions {
  private readonly adminDigest: Buffer;

  constructor(private readonly options: AdminApiOptions) {
    this.adminDigest = digestOf(options.adminToken.trim());
  }

  async identify(token: string): Promise<Caller | undefined> {
    const { admin, signIns } = this.options.store;
    // Node reads a header's bytes as Latin-1. The time that digests take to compare tells neither token nor length.
    const digest = digestOf(Buffer.from(token, 'latin1'));
    if (timingSafeEqual(digest, this.adminDigest)) return SETTING_ADMIN;
    const [kind, hash] = [kindOfToken(token), digest.toString('hex')];
    if (kind === 'issued') return (await admin.tokenByHash(hash)) ?? undefined;
    if (kind !== 'session') return undefined;
    const owner = await this.ownerOf(token, await signIns.find(hash));
    return owner && { ...owner.caller, session: hash };
  }

  async createCode(caller: Caller): Promise<SignInCode> {
    const owner = caller.session === undefined ? await this.ownerNamed(caller.name) : undefined;
    if (!owner) {
      throw new MillraceError('FORBIDDEN', 'A session cannot make a sign-in link, or it would never expire.', {
        fix: 'Send MILLRACE_ADMIN_TOKEN, or a token that an admin has issued.',
      });
    }
    const { token: code, expiresAt } = await this.grant('code', owner);
    return { code, path: `/#code=${code}`, expiresAt };
  }

  async exchange(code: string): Promise<Session> {
    const signIn = kindOfToken(code) === 'code' ? await this.options.store.signIns.take(hashOf(code)) : undefined;
    const owner = await this.ownerOf(code, signIn);
    if (owner) return this.grant('session', owner);
    throw new MillraceError('SIGN_IN_EXPIRED', 'This sign-in link has been used already, or has expired.');
  }

  async end({ session }: Caller): Promise<void> {
    if (session) await this.options.store.signIns.take(session);
  }

  private async grant(kind: SignIn['kind'], { caller, tokenHash }: Owner): Promise<Session> {
    const token = newToken(kind);
    const signIn = { hash: hashOf(token), kind, owner: caller.name, proof: proofOf(token, tokenHash) };
    return { token, expiresAt: (await this.options.store.signIns.add(signIn, LIFE_MS[kind])).toISOString() };
  }

  private async ownerOf(secret: string, signIn: SignIn | undefined): Promise<Owner | undefined> {
    const owner = signIn && (await this.ownerNamed(signIn.owner));
    return owner && proofOf(secret, owner.tokenHash) === signIn.proof ? owner : undefined;
  }

  private async ownerNamed(name: string): Promise<Owner | undefined> {
    if (name === SETTING_ADMIN.name) return { caller: SETTING_ADMIN, tokenHash: this.adminDigest.toString('hex') };
    const [token] = await this.options.store.admin.tokens({ name });
    return token && { caller: { name, role: token.role }, tokenHash: token.hash };
  }
}
