import type { Connector, JsonObject, PreviewBody } from '@millrace/api-client';
import { type Attachment, draftsOf } from '../connections/attachment';

/** Where a listener, saved or not, reads from. */
export interface Source {
  readonly connector: Connector;
  /** Left out if the listener has attributes of its own. */
  readonly connection?: Attachment;
  /** Its body, without `topic` or a sync. */
  readonly listener: JsonObject;
  /** Set if it is saved. */
  readonly name?: string;
}

/** Asks for the source's rows under this topic, as they are before any sync. */
export function previewOf({ name, listener, connection }: Source, topic: JsonObject): PreviewBody {
  return { name, listener: { ...listener, topic }, connections: draftsOf(connection ? [connection] : []) };
}
