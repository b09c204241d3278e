import type { ConfigStore } from '@millrace/config-store';
import {
  findRegistered,
  MillraceError,
  problemOf,
  type AppCall,
  type Connectors,
  type DescribedType,
  type DestinationConnector,
  type Identities,
  type JsonObject,
  type ListenerConfig,
  type Problem,
  type SourceConnector,
  type SourceInput,
} from '@millrace/contracts';
import { placeKeyOf, withStandIns, type Outcome } from '@millrace/runtime';
import type { Findings } from './rules/findings';

const MAX_REMEMBERED = 50_000;

/** Ends a round of an edit that needs an app's word. */
class Unanswered extends Error {}

const keyOf = (type: string, topic: JsonObject): string => `${type} ${placeKeyOf(topic)}`;

/**
 * This process's connectors, and stand-ins for those of connector apps. The rules cannot wait, so what they would ask
 * of a connector's code is asked of its app between their rounds. While an app is down, its schemas alone decide.
 */
export class KnownConnectors {
  connectors: Connectors;
  registered: readonly DescribedType[] = [];
  /** Null for a stored topic that its app no longer accepts. */
  private readonly identities = new Map<string, Identities | null>();
  private findings: Findings | undefined;
  private revisions = '';

  constructor(
    private readonly own: Connectors,
    private readonly store: ConfigStore,
  ) {
    this.connectors = own;
  }

  async refresh(): Promise<void> {
    this.registered = await this.store.admin.registeredTypes();
    const revisions = this.registered.map(({ id, revision }) => `${id} ${revision}`).join();
    if (this.identities.size > MAX_REMEMBERED || revisions !== this.revisions) this.identities.clear();
    if (revisions === this.revisions) return;
    this.revisions = revisions;
    const all = withStandIns(this.own, this.registered, this.store.runtime);
    this.connectors = {
      ...all,
      sources: all.sources.map((each) => (this.own.sources.includes(each) ? each : this.consultingSource(each))),
      destinations: all.destinations.map((each) =>
        this.own.destinations.includes(each) ? each : this.consultingDestination(each),
      ),
    };
  }

  /** Reads a user's input, with the apps' help. Undefined if that has to wait for the `findings`. */
  consulting<Result>(findings: Findings, read: () => Result): Result | undefined {
    this.findings = findings;
    try {
      return read();
    } catch (error) {
      if (error instanceof Unanswered) return undefined;
      throw error;
    } finally {
      this.findings = undefined;
    }
  }

  /** Whether `identify` gives the listener's real table, and no placeholder. */
  knowsTableOf({ sourceType, topic }: ListenerConfig): boolean {
    return this.own.sources.some(({ type }) => type === sourceType) || this.identities.has(keyOf(sourceType, topic));
  }

  /** Finds out which tables these read, in one call for each type. */
  learnTablesOf(listeners: readonly ListenerConfig[], findings: Findings): void {
    const unknown = listeners.filter((listener) => !this.knowsTableOf(listener));
    for (const type of new Set(unknown.map(({ sourceType }) => sourceType))) {
      const topics = unknown.filter(({ sourceType }) => sourceType === type).map(({ topic }) => topic);
      const call = { kind: 'source', type, method: 'identifyEach', args: [topics] } as const;
      this.ask<Outcome<Identities>[]>(findings, call)?.result?.forEach(({ result = null }, at) =>
        this.identities.set(keyOf(type, topics[at]), result),
      );
    }
  }

  private consultingSource(standIn: SourceConnector): SourceConnector {
    const { type } = standIn;
    const translates = findRegistered(this.registered, 'source', type)?.description.translates;
    return {
      ...standIn,
      translate: (given) =>
        (translates && this.consult<SourceInput>({ kind: 'source', type, method: 'translate', args: [given] })) ||
        given,
      identify: (topic) => {
        const key = keyOf(type, topic);
        const known =
          this.identities.get(key) ??
          this.consult<Identities>({ kind: 'source', type, method: 'identify', args: [topic] });
        if (known) this.identities.set(key, known);
        return known ?? standIn.identify(topic);
      },
    };
  }

  private consultingDestination(standIn: DestinationConnector): DestinationConnector {
    return {
      ...standIn,
      identify: (destination) => {
        this.consult({ kind: 'destination', type: standIn.type, method: 'identify', args: [destination] });
        return standIn.identify(destination);
      },
    };
  }

  /** Undefined unless a user's input is being read, and the app is running. */
  private consult<Result>(call: AppCall): Result | undefined {
    if (!this.findings) return undefined;
    const { result, problem } = this.ask<Result>(this.findings, call) ?? {};
    if (this.findings.isOpen(['app', call])) throw new Unanswered();
    if (problem) throw MillraceError.from(problem);
    return result;
  }

  private ask<Result>(findings: Findings, call: AppCall): Outcome<Result> | undefined {
    if (!findRegistered(this.registered, call.kind, call.type)?.running) return undefined;
    const unlessDown = (problem: Problem): Outcome<Result> =>
      problem.code === 'CONNECTOR_APP_DOWN' ? {} : { problem };
    return findings.ask(['app', call], () =>
      this.store.runtime.askApp(call).then(
        (result) => ({ result: result as Result }),
        (error: unknown) => unlessDown(problemOf(error)),
      ),
    );
  }
}
