import { isDeepStrictEqual } from 'node:util';
import { newId, type StoredConnection } from '@millrace/config-store';
import { findConnector, type Json, type Kinship } from '@millrace/contracts';
import { loginOf } from '../input/secret-url';
import { fromUrls } from '../input/secrets';
import type { AdminApiOptions } from '../options';
import { termsOf } from './exclusive-names';
import type { Findings } from './findings';
import type { EditedFlow, Flow } from './flow';

/** Each comparison logs in to two servers, so only the likeliest captures are tried. */
const MAX_COMPARISONS = 4;

interface Reader {
  readonly source: StoredConnection;
  readonly login: readonly string[];
  /** Equal for two that could share a capture. */
  readonly terms: string;
}

/** Decides which listeners share one reading of a database's log. */
export class Captures {
  private readonly byConnection = new Map<string, string>();
  /** One of each capture's connections. */
  private readonly readers = new Map<string, Reader>();

  constructor(
    private readonly options: AdminApiOptions,
    private readonly findings: Findings,
  ) {}

  assign(flows: readonly EditedFlow[]): EditedFlow[] {
    const captured = flows.filter(({ listener }) => listener.captureId !== null);
    const staying = captured.filter(({ source, was }) => was?.listener.captureId && source.id === was.source.id);
    const isEdited = ({ source, was }: EditedFlow): boolean =>
      !isDeepStrictEqual(source.attributes, was?.source.attributes);
    const settled = new Set(staying.filter((flow) => !isEdited(flow)));
    for (const flow of settled) this.place(flow, flow.listener.captureId!);

    // Of the connections that shared a capture, those that still lead to the same place have the first claim to it.
    const edited = staying.filter(isEdited);
    for (const flow of [...edited.filter((each) => this.keepsLogin(each)), ...edited])
      if (!this.byConnection.has(flow.source.id)) this.place(flow, this.afterEdit(flow));
    for (const flow of captured) if (!this.byConnection.has(flow.source.id)) this.place(flow, this.toJoin(flow));

    return flows.map((flow) => {
      if (flow.listener.captureId === null || settled.has(flow)) return flow;
      return { ...flow, listener: { ...flow.listener, captureId: this.byConnection.get(flow.source.id)! } };
    });
  }

  /** As far as can be told. */
  isOneDatabase({ source: first }: Flow, { source: second }: Flow): boolean {
    if (first.id === second.id) return true;
    const kinship = this.compare(first, second);
    return kinship !== undefined && kinship !== 'unrelated';
  }

  private place(flow: Flow, captureId: string): void {
    this.byConnection.set(flow.source.id, captureId);
    if (!this.readers.has(captureId)) this.readers.set(captureId, this.readerOf(flow));
  }

  private toJoin(flow: Flow): string {
    const { source, login, terms } = this.readerOf(flow);
    const same = [...this.readers]
      .filter(([, other]) => other.terms === terms)
      .map(([id, other]) => ({ id, other, likeness: other.login.filter((part, at) => part === login[at]).length }))
      .sort((first, second) => second.likeness - first.likeness)
      .slice(0, MAX_COMPARISONS)
      .find(({ other }) => this.compare(source, other.source) === 'same-login');
    return same?.id ?? newId();
  }

  /** An edited connection keeps a capture that it shares only while it still logs in to the same place, on the same terms. */
  private afterEdit(flow: EditedFlow): string {
    const captureId = flow.listener.captureId!;
    const sharer = this.readers.get(captureId);
    if (!sharer) return captureId;
    if (this.readerOf(flow).terms !== sharer.terms) return newId();
    const kinship = this.compare(flow.source, sharer.source);
    return (kinship ? kinship === 'same-login' : this.keepsLogin(flow)) ? captureId : newId();
  }

  private keepsLogin({ source, was }: EditedFlow): boolean {
    return isDeepStrictEqual(this.loginOf(source), was && this.loginOf(was.source));
  }

  private readerOf(flow: Flow): Reader {
    const { source } = flow;
    const login = this.loginOf(source).map((part) => JSON.stringify(part));
    return { source, login, terms: JSON.stringify([source.type, termsOf(this.options, flow)]) };
  }

  /** Undefined if it cannot be told. */
  private compare(first: StoredConnection, second: StoredConnection): Kinship | undefined {
    const { connectors, store } = this.options;
    const compare = async (): Promise<Kinship> =>
      findConnector(connectors.connections, first.type).compare(
        await store.admin.readSecretRefs(first.attributes),
        await store.admin.readSecretRefs(second.attributes),
      );
    return this.findings.ask(['compare', first.attributes, second.attributes], () => compare().catch(() => undefined));
  }

  private loginOf({ type, attributes }: StoredConnection): Json[] {
    return fromUrls(findConnector(this.options.connectors.connections, type).schema, attributes, loginOf);
  }
}
