import { createHmac } from 'node:crypto';
import { invalidField } from '@millrace/contracts';

const SECRET = /^(?:whsec_)?((?:[A-Za-z\d+/]{4})+(?:[A-Za-z\d+/]{2}(?:==)?|[A-Za-z\d+/]{3}=?)?)$/;

function keyOf(secret: string): Buffer {
  const [, key] = SECRET.exec(secret) ?? [];
  if (key) return Buffer.from(key, 'base64');
  throw invalidField(
    'destination.signingSecret',
    'is not whsec_ and a key in base64',
    'Make one: echo whsec_$(openssl rand -base64 32)',
  );
}

/** Gives the headers of the Standard Webhooks specification. */
export class Signer {
  private readonly keys: readonly Buffer[];

  constructor(secrets: string | undefined) {
    this.keys = secrets?.trim().split(/\s+/).map(keyOf) ?? [];
  }

  /** For one attempt, since receivers refuse a time that is not recent. */
  headersOf(id: string, body: string | Buffer = ''): Record<string, string> {
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signatures = this.keys.map(
      (key) => `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.`).update(body).digest('base64')}`,
    );
    return {
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      ...(signatures.length > 0 && { 'webhook-signature': signatures.join(' ') }),
    };
  }
}
