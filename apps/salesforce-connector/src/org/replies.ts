import { MillraceError, statusError, type HttpReply } from 'millrace';

export function unreadableReply({ url }: HttpReply): MillraceError {
  return new MillraceError('HTTP_REPLY_UNREADABLE', `${url.origin} does not answer as Salesforce does.`, {
    fix: "Check that instanceAuthUrl is the org's My Domain URL, and that the org has the connection's apiVersion.",
  });
}

/** For Salesforce's own messages. Records never pass through it, since it rounds numbers. */
export function parsed<Shape>({ body }: HttpReply): Shape | undefined {
  try {
    return (JSON.parse(body.toString()) as Shape | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Salesforce's clock, rounded down to the second. Events are dated by it. */
export function timeOf(reply: HttpReply): number {
  const atMs = Date.parse(String(reply.headers.date));
  if (Number.isNaN(atMs)) throw unreadableReply(reply);
  return atMs;
}

/** Throws if Salesforce is down or busy, which says nothing of the request. */
export function requireAvailable(reply: HttpReply): void {
  if (reply.status >= 500 || reply.status === 429) throw statusError(reply);
}
