import { ResourceCalls, type WriteOptions } from './resource-calls';
import { type CallOptions, type ClientSettings, route, Transport } from './transport';
import type { Me, Session, SignInCode, Token, TokenBody } from './types/access';
import type * as Discovery from './types/discovery';
import type { BackfillBody, Job, VerifyBody } from './types/jobs';
import type { Explanation, Listener, ListenerBody } from './types/listeners';
import type * as Resources from './types/resources';
import type { Page, PageQuery } from './types/resources';
import type { DeadLetter, FilterTrial, FilterTrialBody, TailPage, TailQuery } from './types/rows';

/** The calls of the REST API that the console and the command line make. Each throws an `ApiError`. */
export class MillraceClient {
  readonly transport: Transport;
  readonly connections: ResourceCalls<Resources.Connection, Resources.ConnectionBody>;
  readonly topics: ResourceCalls<Resources.Topic, Resources.TopicBody>;
  readonly syncs: ResourceCalls<Resources.Sync, Resources.SyncBody>;
  readonly listeners: ResourceCalls<Listener, ListenerBody>;
  readonly tokens: ResourceCalls<Token, TokenBody>;

  constructor(settings: ClientSettings) {
    this.transport = new Transport(settings);
    this.connections = new ResourceCalls(this.transport, '/v1/connections');
    this.topics = new ResourceCalls(this.transport, '/v1/topics');
    this.syncs = new ResourceCalls(this.transport, '/v1/syncs');
    this.listeners = new ResourceCalls(this.transport, '/v1/listeners');
    this.tokens = new ResourceCalls(this.transport, '/v1/tokens');
  }

  me(options?: CallOptions): Promise<Me> {
    return this.get('/v1/me', {}, options);
  }

  /** A code that signs a browser in as this caller, once. */
  createSignInCode(options?: CallOptions): Promise<SignInCode> {
    return this.post('/v1/sign-in-codes', undefined, options);
  }

  /** Needs no token. */
  signIn(code: string, options?: CallOptions): Promise<Session> {
    return this.post('/v1/session', { code }, options);
  }

  /** Ends the caller's session. Any other token stays valid. */
  signOut(options?: CallOptions): Promise<void> {
    return this.transport.call('DELETE', '/v1/session', options);
  }

  async connectors(options?: CallOptions): Promise<readonly Resources.Connector[]> {
    return (await this.get<Page<Resources.Connector>>('/v1/connectors', {}, options)).items;
  }

  async workers(options?: CallOptions): Promise<readonly Resources.Worker[]> {
    return (await this.get<Page<Resources.Worker>>('/v1/workers', {}, options)).items;
  }

  changes(query: PageQuery = {}, options?: CallOptions): Promise<Page<Resources.ConfigChange>> {
    return this.get('/v1/changes', query, options);
  }

  checkConnection(
    name: string,
    check: Discovery.ConnectionCheck = {},
    options?: CallOptions,
  ): Promise<Discovery.CheckReport> {
    const { draft: body, ...query } = check;
    return this.transport.call('POST', route`/v1/connections/${name}/check`, { ...options, body, query });
  }

  connectionTables(
    name: string,
    { draft: body, ...query }: Discovery.TableQuery & Discovery.Drafted = {},
    options?: CallOptions,
  ): Promise<Discovery.TablePage> {
    const path = route`/v1/connections/${name}/tables`;
    return this.transport.call(body ? 'POST' : 'GET', path, { ...options, body, query });
  }

  /** The source's tables that a listener reads, with the columns that its filter may name. */
  listenerTables(
    name: string,
    query: Discovery.TableQuery = {},
    options?: CallOptions,
  ): Promise<Page<Discovery.SourceTable>> {
    return this.get(route`/v1/listeners/${name}/tables`, query, options);
  }

  preview(body: Discovery.PreviewBody, options?: CallOptions): Promise<Discovery.Preview> {
    return this.post('/v1/preview', body, options);
  }

  checkFilter(body: Discovery.FilterCheckBody, options?: CallOptions): Promise<Discovery.FilterCheck> {
    return this.post('/v1/filters/check', body, options);
  }

  filterVocabulary(options?: CallOptions): Promise<Discovery.FilterVocabulary> {
    return this.get('/v1/filters/vocabulary', {}, options);
  }

  tryFilter(listener: string, body: FilterTrialBody, options?: CallOptions): Promise<FilterTrial> {
    return this.post(route`/v1/listeners/${listener}/try-filter`, body, options);
  }

  /** Waits a few seconds for a change. `followTail` calls it in a loop. */
  tail(listener: string, query: TailQuery = {}, options?: CallOptions): Promise<TailPage> {
    return this.get(route`/v1/listeners/${listener}/tail`, query, options);
  }

  explain(listener: string, options?: CallOptions): Promise<Explanation> {
    return this.get(route`/v1/listeners/${listener}/explain`, {}, options);
  }

  reset(listener: string, body: { to?: string | number } = {}, options: WriteOptions = {}): Promise<Listener> {
    const query = { dryRun: options.dryRun || undefined };
    return this.transport.call('POST', route`/v1/listeners/${listener}/reset`, { ...options, body, query });
  }

  backfill(listener: string, body: BackfillBody | string = {}, options?: CallOptions): Promise<Job<'backfill'>> {
    return this.post(route`/v1/listeners/${listener}/backfill`, body, options);
  }

  verify(listener: string, body: VerifyBody = {}, options?: CallOptions): Promise<Job<'verify'>> {
    return this.post(route`/v1/listeners/${listener}/verify`, body, options);
  }

  deadLetters(listener: string, query: PageQuery = {}, options?: CallOptions): Promise<Page<DeadLetter>> {
    return this.get(route`/v1/listeners/${listener}/dead-letters`, query, options);
  }

  /** Without `ids`: all. */
  replayDeadLetters(listener: string, ids?: readonly string[], options?: CallOptions): Promise<Job<'replay'>> {
    return this.post(route`/v1/listeners/${listener}/dead-letters/replay`, { ids }, options);
  }

  /** Without `ids`: all. */
  discardDeadLetters(listener: string, ids?: readonly string[], options?: CallOptions): Promise<{ discarded: number }> {
    return this.post(route`/v1/listeners/${listener}/dead-letters/discard`, { ids }, options);
  }

  jobs({ listener, ...query }: PageQuery & { listener?: string } = {}, options?: CallOptions): Promise<Page<Job>> {
    return this.get(listener === undefined ? '/v1/jobs' : route`/v1/listeners/${listener}/jobs`, query, options);
  }

  job<Kind extends Job['kind'] = Job['kind']>(id: string, options?: CallOptions): Promise<Job<Kind>> {
    return this.get(route`/v1/jobs/${id}`, {}, options);
  }

  cancelJob(id: string, options?: CallOptions): Promise<Job> {
    return this.post(route`/v1/jobs/${id}/cancel`, undefined, options);
  }

  private get<Answer>(path: string, query: object, options?: CallOptions): Promise<Answer> {
    return this.transport.call('GET', path, { ...options, query: { ...query } });
  }

  private post<Answer>(path: string, body: unknown, options?: CallOptions): Promise<Answer> {
    return this.transport.call('POST', path, { ...options, body });
  }
}
