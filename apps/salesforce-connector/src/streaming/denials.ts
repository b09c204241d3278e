import { MillraceError, type ErrorCode } from 'millrace';

/** What would get past a denial: a new token, a new handshake, or another replay id. */
export type Remedy = 'login' | 'handshake' | 'replay';

/** Salesforce has turned down a Bayeux message. */
class Denial extends MillraceError {
  constructor(
    code: ErrorCode,
    words: string,
    fix: string | undefined,
    readonly remedy?: Remedy,
  ) {
    super(code, `The Streaming API of Salesforce answered: ${words}`, { fix });
  }
}

/** Bayeux errors have three numbers among them, so Salesforce tells them apart by their words. */
const DENIALS: readonly (readonly [RegExp, ErrorCode, string | undefined, Remedy?])[] = [
  [
    /^401:/,
    'LOGIN_REFUSED',
    'Give the app the api scope and its user API Enabled, and have the app issue ordinary access tokens, not JWTs.',
    'login',
  ],
  [/^40[23]::Unknown (client|session)/i, 'SOURCE_UNAVAILABLE', undefined, 'handshake'],
  [/^400::The replayId \{/, 'POSITION_LOST', undefined, 'replay'],
  [/^400::The channel .* does not exist|^404:/, 'TABLE_MISSING', 'Correct topic.name, and enable the listener.'],
  [/^400::Query fields/, 'PRIVILEGE_MISSING', "Let the user read every field of the push topic's query."],
  [/API version/, 'SERVER_UNSUITABLE', "Set the connection's apiVersion to one that the org has."],
  [
    /^403:.*limit/i,
    'SOURCE_UNAVAILABLE',
    "Stop other subscribers, or raise the org's allocation. Nothing is lost until the listener's subscriptionExpiresOn.",
  ],
  [/^403:/, 'PRIVILEGE_MISSING', "Let the user read the platform event, or the push topic's object and fields."],
];

export function denialOf(words: string, advisesHandshake = false): Denial {
  const [, code, fix, remedy] = DENIALS.find(([pattern]) => pattern.test(words)) ?? [];
  return new Denial(code ?? 'SOURCE_UNAVAILABLE', words, fix, remedy ?? (advisesHandshake ? 'handshake' : undefined));
}

export const remedyOf = (error: unknown): Remedy | undefined => (error instanceof Denial ? error.remedy : undefined);
