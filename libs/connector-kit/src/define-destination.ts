import {
  MillraceError,
  dottedName,
  keyNamesOf,
  messageOf,
  plainColumnsOf,
  type ApplyStrategy,
  type Column,
  type ConfigSchema,
  type ConnectionAttributes,
  type Destination,
  type DestinationConnector,
  type DestinationContext,
  type JsonObject,
} from '@millrace/contracts';
import { batchOf, type ChangeBatch } from './change-batch';
import { requireValid } from './define-connection';
import { EventReader } from './events';
import { CHECK_DEADLINE_MS, inTime } from './in-time';

const DEFAULT_TIMEOUT_MS = 5 * 60_000;
const CLOSE_TIMEOUT_MS = 10_000;

/** One connection to a destination, for one listener. */
export interface Sink {
  /**
   * Resolves once the changes are durable. After a failure or a crash they come again, with the same ids. Throw
   * `ROW_REJECTED` if some change can never be written: it is found by halving, and becomes a dead letter.
   */
  write(batch: ChangeBatch): Promise<void>;
  close?(): Promise<void>;
}

export interface SinkContext<Config, Attributes> {
  readonly connection: Attributes;
  /** The sync's `destination`, without `type` and `connection`. */
  readonly destination: Config;
  readonly listener: string;
  /** Once it is aborted, whatever waits must end. */
  readonly signal: AbortSignal;
  /** Shows in the listener's status, by subject. Null withdraws it. */
  readonly warn: (subject: string, warning: string | null) => void;
}

export interface IncomingTable {
  readonly table: string;
  readonly columns: readonly Pick<Column, 'name' | 'type'>[];
  readonly key: readonly string[];
}

export interface DestinationDefinition<Config = JsonObject, Attributes = ConnectionAttributes> {
  /** A sync's `destination.type`. */
  readonly type: string;
  readonly connectionType: string;
  /** Of a sync's `destination`, without `type` and `connection`. */
  readonly schema: ConfigSchema;
  /** Whether a new listener first sends the rows that exist, unless its `autoOffsetReset` says otherwise. */
  readonly copiesAtFirstStart?: boolean;
  /** How long `connect` and `write` may each take. Default: 5 minutes. 0 is no limit. */
  readonly timeoutMs?: number;
  /** Throws for what the schema cannot see. Connects to nothing. A secret may still be a `{secretRef}` here. */
  validate?(destination: Config): void;
  /** Throws what would keep a listener from working, within 30 s. Changes nothing. */
  check?(
    context: Pick<SinkContext<Config, Attributes>, 'connection' | 'destination'>,
    tables: readonly IncomingTable[],
  ): Promise<void>;
  connect(context: SinkContext<Config, Attributes>): Promise<Sink>;
}

const EVERY_CHANGE: ApplyStrategy = {
  strategy: 'events',
  why: "Its connector gets every change, and each row's final state.",
  acrossRows: { why: 'its connector gets the changes in one order', binding: false },
  sql: [],
};

/** Gives an author's code a deadline, and its errors a code. */
async function guarded<Result>(what: string, timeoutMs: number, run: () => Promise<Result>): Promise<Result> {
  try {
    return await inTime(timeoutMs, run);
  } catch (error) {
    if (error instanceof MillraceError) throw error;
    throw new MillraceError('CONNECTOR_FAILED', `${what} failed: ${messageOf(error)}`, { cause: error });
  }
}

/** A destination that gets every change at least once, in order. The engine owns retries, positions and dead letters. */
export function defineDestination<Config = JsonObject, Attributes = ConnectionAttributes>(
  definition: DestinationDefinition<Config, Attributes>,
): DestinationConnector {
  const { type, connectionType, schema, copiesAtFirstStart = false, timeoutMs = DEFAULT_TIMEOUT_MS } = definition;

  async function open(context: DestinationContext): Promise<Destination> {
    const sink = await guarded(`Connecting to ${type}`, timeoutMs, () =>
      definition.connect({
        connection: context.connection as Attributes,
        destination: context.sync.destination as Config,
        listener: context.listenerName,
        signal: context.signal,
        warn: (subject, warning) => context.report({ warnings: { [subject]: warning } }),
      }),
    );
    const reader = new EventReader(context.writer, true);
    return {
      async write({ changes }) {
        const batch = batchOf(changes, reader);
        if (batch.changes.length > 0) await guarded(`Writing to ${type}`, timeoutMs, () => sink.write(batch));
      },
      // All that it wrote is durable, so a failure to close loses nothing, and must not hide the error before it.
      close: () => guarded(`Closing ${type}`, CLOSE_TIMEOUT_MS, async () => sink.close?.()).catch(() => undefined),
    };
  }

  return {
    type,
    connectionType,
    schema,
    identify(destination) {
      requireValid(() => definition.validate?.(destination as Config));
      return {};
    },
    keepsAuditTrail: () => true,
    eventTermsOf: () => ({ copiesAtFirstStart, wantsWholeRows: true, lastEventWins: true }),
    async check(connection, sync, offered) {
      const tables = offered.map(({ shape }) => ({
        table: dottedName(shape),
        columns: plainColumnsOf(shape),
        key: keyNamesOf(shape),
      }));
      const context = { connection: connection as Attributes, destination: sync.destination as Config };
      await guarded(`Checking ${type}`, CHECK_DEADLINE_MS, async () => definition.check?.(context, tables));
      return offered.map(() => EVERY_CHANGE);
    },
    open,
    remove: () => Promise.resolve(),
  };
}
