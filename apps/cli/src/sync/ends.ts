import { createHash } from 'node:crypto';
import { MillraceError, problemOf, type JsonObject } from '@millrace/contracts';
import { endpointOf, showEndpoint } from '@millrace/postgres-client';
import { Failure, type Fault } from '../shell/failure';

export type Side = 'source' | 'destination';

/** What one of the two URLs stands for. */
export interface End {
  readonly connection: JsonObject & { readonly type: string };
  /** Holds no secret. */
  readonly label: string;
  /** The same for each spelling of the place, and for each login. */
  readonly identity: string;
  /** A MongoDB URL's database, or a Kafka URL's topic prefix. */
  readonly path?: string;
}

export type Ends = Record<Side, End>;

const refusal = (message: string, fix: string): MillraceError => new MillraceError('BAD_USAGE', message, { fix });

function postgres(url: string): End {
  // Part of the password would be taken for the host and the database, and shown.
  if (URL.parse(url)?.pathname.includes('@'))
    throw refusal('The URL cannot be read.', 'Percent-encode any of @ : / ? # % in the password and the database.');
  const endpoint = endpointOf({ url });
  const host = ['127.0.0.1', '::1'].includes(endpoint.host) ? 'localhost' : endpoint.host;
  const identity = `postgres://${showEndpoint({ ...endpoint, host: host.toLowerCase() })}`;
  return { connection: { type: 'postgres', url }, label: `postgres://${showEndpoint(endpoint)}`, identity };
}

/** For a list of hosts, which is more than `URL` reads. */
function hostsAndPath(url: string, form: string): { label: string; identity: string; hosts: string; path?: string } {
  const [, scheme, hosts, path] =
    /^([\w+]+):\/\/(?:[^/?#@]*@)?([\w.:,[\]-]+)(?:\/([\w.-]*))?(?:\?[^#@]*)?$/.exec(url) ?? [];
  if (!hosts) throw refusal('The URL cannot be read.', `Write it as ${form}.`);
  const identity = `${scheme}://${hosts.toLowerCase().split(',').sort().join()}/${path ?? ''}`;
  return { label: `${scheme}://${hosts}${path ? `/${path}` : ''}`, identity, hosts, path: path || undefined };
}

function mongodb(url: string): End {
  const form = 'mongodb://user:password@host:27017/database, with any of @ : / ? # % in the password percent-encoded';
  return { ...hostsAndPath(url, form), connection: { type: 'mongodb', url } };
}

function kafka(url: string): End {
  if (/[@?]/.test(url))
    throw refusal(
      'A kafka:// URL takes no login and no options.',
      'For TLS or SASL, use a config file: see "millrace apply --help".',
    );
  const place = hostsAndPath(url, 'kafka://host:9092/topic-prefix');
  return { ...place, connection: { type: 'kafka', bootstrapServers: place.hosts } };
}

/** The query may hold a secret, so it goes where the store encrypts it. So may the path, which is never shown. */
function http(text: string): End {
  const url = URL.parse(text);
  if (!url || url.hash || (url.pathname + url.search).includes('@'))
    throw refusal(
      'The URL cannot be read.',
      'Write it as https://host/path, with any @ or # after the host percent-encoded.',
    );
  const query = Object.fromEntries(url.searchParams);
  if (Object.keys(query).length < url.searchParams.size)
    throw refusal("The URL's query repeats a name.", 'Give each name once, or use a config file.');
  const identity = url.origin + url.pathname + url.search;
  url.search = '';
  return { connection: { type: 'http', url: url.href, query }, label: url.origin, identity };
}

const READERS: Record<Side, Map<string, (url: string) => End>> = {
  source: new Map(Object.entries({ postgres, postgresql: postgres, mongodb, 'mongodb+srv': mongodb })),
  destination: new Map(Object.entries({ postgres, postgresql: postgres, https: http, http, kafka })),
};

function readEnd(side: Side, given: string): End {
  const [, typed, rest] = /^([a-z][a-z\d+]*)(:\/\/.*)$/is.exec(given.trim()) ?? [];
  const scheme = typed?.toLowerCase();
  const read = READERS[side].get(scheme);
  if (read) return read(scheme + rest);
  const known = [...READERS[side].keys()].map((each) => `${each}://`).join(', ');
  throw scheme
    ? refusal(
        `A URL alone is not enough for a ${scheme}:// ${side}.`,
        `Give one of ${known}. Others need a config file: see "millrace apply --help".`,
      )
    : refusal('It is not a URL.', 'Write it as postgres://user:password@host:5432/database.');
}

/** No fault quotes a URL, which may hold a password. */
export function readEnds(urls: Record<Side, string>): Ends {
  const faults: Fault[] = [];
  const [source, destination] = (['source', 'destination'] as const).map((side) => {
    try {
      return readEnd(side, urls[side]);
    } catch (error) {
      return void faults.push({ ...problemOf(error), where: `The ${side}` });
    }
  });
  if (!source || !destination) throw new Failure(faults);
  if (source.identity === destination.identity)
    throw refusal('The source and the destination are the same database.', 'Give another database as the destination.');
  return { source, destination };
}

export const idOf = ({ source, destination }: Ends): string =>
  createHash('sha256').update(`${source.identity}\n${destination.identity}`).digest('hex').slice(0, 12);
