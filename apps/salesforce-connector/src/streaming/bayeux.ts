import { elementsOf, isSuccess, membersOf, scalarOf, type HttpReply } from 'millrace';
import { CookieJar } from 'tough-cookie';
import type { Org } from '../org/org';
import { requireAvailable, timeOf, unreadableReply } from '../org/replies';
import { denialOf } from './denials';

export interface Request {
  readonly channel: `/meta/${string}`;
  readonly [field: string]: unknown;
}

export interface Answer {
  readonly channel?: string;
  readonly successful?: boolean;
  readonly error?: string;
  readonly clientId?: string;
  readonly advice?: { readonly reconnect?: string; readonly interval?: number; readonly timeout?: number };
  readonly ext?: { readonly replay?: boolean; readonly sfdc?: { readonly failureReason?: string } };
}

export interface Exchange {
  /** Left out where a reply has events alone. */
  readonly answer: Answer | undefined;
  /** The `data` of each event, as Salesforce wrote it. */
  readonly events: readonly Buffer[];
  readonly atMs: number;
}

function messagesIn(reply: HttpReply): { answers: Answer[]; events: Buffer[] } {
  const [answers, events]: [Answer[], Buffer[]] = [[], []];
  try {
    for (const message of elementsOf(reply.body) ?? []) {
      const members = membersOf(message);
      if (scalarOf(members?.get('channel'))?.startsWith('/meta/')) answers.push(JSON.parse(String(message)) as Answer);
      else if (members?.has('channel')) events.push(members.get('data') ?? message);
    }
    return { answers, events };
  } catch {
    return { answers: [], events: [] };
  }
}

/** Long polling with one set of cookies, by which Salesforce finds the server that has the session. */
export class Bayeux {
  private readonly cookies = new CookieJar();
  private sent = 0;

  constructor(private readonly org: Org) {}

  /** Never tried twice: a reply that was lost may have had events, which the session would not send again. */
  async send(request: Request, options?: { timeoutMs: number; signal: AbortSignal }): Promise<Exchange> {
    const url = this.org.streamingUrl;
    const cookie = await this.cookies.getCookieString(url.href);
    const reply = await this.org.request({
      ...options,
      method: 'POST',
      url,
      headers: cookie ? { cookie } : {},
      body: JSON.stringify([{ ...request, id: String(++this.sent) }]),
    });
    for (const text of [reply.headers['set-cookie'] ?? []].flat()) {
      await this.cookies.setCookie(text, url.href, { ignoreError: true });
    }

    const { answers, events } = messagesIn(reply);
    const denied = answers.find(({ successful }) => !successful);
    if (denied) {
      const words = denied.ext?.sfdc?.failureReason ?? denied.error ?? 'an error with no reason';
      throw denialOf(this.org.quote(reply, words), denied.advice?.reconnect === 'handshake');
    }
    requireAvailable(reply);
    if ([400, 401, 403].includes(reply.status)) {
      throw denialOf(`${reply.status}::${this.org.quote(reply, reply.body.toString())}`);
    }
    if (answers.some(({ channel }) => channel !== request.channel)) throw denialOf('it has ended the session', true);
    if (!isSuccess(reply) || answers.length + events.length === 0) throw unreadableReply(reply);
    return { answer: answers[0], events, atMs: timeOf(reply) };
  }
}
