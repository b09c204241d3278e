import type { StoredConnection } from '@millrace/config-store';
import { findConnector, overlap, type Connectors, type Constants, type Identities } from '@millrace/contracts';
import { addressOf } from '../input/secret-url';
import { fromUrls, plainAddressesOf } from '../input/secrets';
import { destinationIdentities, type Flow, sourceIdentities } from './flow';

export function haveDistinctConstants(first: Constants, second: Constants): boolean {
  return Object.entries(first).some(
    ([name, value]) => Object.hasOwn(second, name) && String(second[name]) !== String(value),
  );
}

/** Equal for two connections whose addresses name one database. */
export function databaseOf({ type, attributes }: StoredConnection, connectors: Connectors): string {
  const { schema } = findConnector(connectors.connections, type);
  const urls = fromUrls(schema, attributes, (url) => [addressOf(url), url.path]);
  return JSON.stringify([type, urls, plainAddressesOf(schema, attributes)]);
}

interface Place extends Identities {
  readonly flow: Flow;
  readonly database: string;
}

/** Finds the places that overlap one, without trying each of a thousand. */
class PlaceIndex {
  private readonly filed = new Map<string, Place[]>();

  add(place: Place): void {
    for (const { schema, name } of place.named) {
      for (const key of [
        [place.database, schema],
        [place.database, schema, name],
      ].map((parts) => JSON.stringify(parts)))
        if (!this.filed.get(key)?.push(place)) this.filed.set(key, [place]);
    }
  }

  overlapping(place: Place): Place[] {
    return this.near(place).filter((other) => other === place || overlap(place, other));
  }

  /** Those that overlap it, if excluded tables are not counted. */
  near(place: Place): Place[] {
    const { database } = place;
    const keys = place.named.flatMap(({ schema, name }) =>
      name === null
        ? [[database, schema]]
        : [
            [database, schema, name],
            [database, schema, null],
          ],
    );
    return [...new Set(keys.flatMap((parts) => this.filed.get(JSON.stringify(parts)) ?? []))];
  }
}

/** Where each listener reads and writes, as far as the URLs show: one server under two names counts as two. */
export class Places<Placed extends Flow = Flow> {
  private readonly targets = new Map<Flow, Place>();
  private readonly readers = new PlaceIndex();
  private readonly writers = new PlaceIndex();
  /** Each of these ignores its own writes, and whatever others of them write in answer. */
  private readonly enrichers = new Set<Flow>();

  constructor(flows: readonly Placed[], connectors: Connectors) {
    for (const flow of flows) {
      const { named, excluded } = sourceIdentities(connectors, flow);
      const to = {
        // Events fill no table, so they have no rivals.
        ...destinationIdentities(connectors, flow, { named: flow.sync.rules.mode === 'events' ? [] : named, excluded }),
        flow,
        database: databaseOf(flow.destination, connectors),
      };
      this.targets.set(flow, to);
      this.readers.add({ named, excluded, flow, database: databaseOf(flow.source, connectors) });
      if (flow.sync.rules.mode !== 'enrich') this.writers.add(to);
      else if (findConnector(connectors.sources, flow.listener.sourceType).namesWriters) this.enrichers.add(flow);
    }
  }

  /** The listeners that may fill one of its tables, itself among them. */
  writersNear(flow: Placed): Placed[] {
    return this.writers.near(this.targets.get(flow) as Place).map((place) => place.flow as Placed);
  }

  /** The places of the other listeners that fill the same rows of its destination. */
  rivalsOf(flow: Flow): Identities[] {
    return this.writers
      .overlapping(this.targets.get(flow) as Place)
      .filter(
        (other) =>
          other.flow !== flow && !haveDistinctConstants(flow.listener.constants, other.flow.listener.constants),
      )
      .map(({ named, excluded }) => ({ named, excluded }));
  }

  /** The other listeners through which its writes would come back to the table that it reads. */
  loopThrough(flow: Flow): Flow[] | undefined {
    const ways = [{ reached: flow, path: [] as Flow[], isEndless: !this.enrichers.has(flow) }];
    const [ending, endless] = [new Set([flow]), new Set([flow])];
    for (const { reached, path, isEndless } of ways) {
      for (const { flow: next } of this.readers.overlapping(this.targets.get(reached) as Place)) {
        if (next === flow && path.length > 0 && isEndless) return path;
        const way = { reached: next, path: [...path, next], isEndless: isEndless || !this.enrichers.has(next) };
        const met = way.isEndless ? endless : ending;
        if (met.size < met.add(next).size) ways.push(way);
      }
    }
    return undefined;
  }
}
