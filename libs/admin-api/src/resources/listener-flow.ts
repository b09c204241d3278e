import type { Flow } from '@millrace/api-client';
import type { References, SyncOutline } from '@millrace/config-store';
import { DEFAULT_TOPIC, isAppTopic, type JsonObject, type ListenerConfig } from '@millrace/contracts';
import { isDirect } from '@millrace/planner';
import type { AdminApiOptions } from '../options';
import { topicNameOf } from './topic-name';

/** The fields by which a config names its place outright. */
const SOURCE_PLACES = ['topicName'];
const DESTINATION_PLACES = ['table', 'schema', 'path', 'topicPrefix'];

function placeIn(config: JsonObject, fields: readonly string[]): string | undefined {
  return fields.map((field) => config[field]).find((value) => typeof value === 'string');
}

function tablesOf({ connectors, apps }: AdminApiOptions, listener: ListenerConfig): string | undefined {
  const source = apps.knowsTableOf(listener) && connectors.sources.find(({ type }) => type === listener.sourceType);
  if (!source) return undefined;
  const [{ schema, name }, ...others] = source.identify(listener.topic).named;
  return `${schema}.${name ?? '*'}${others.length > 0 ? ` and ${others.length} more` : ''}`;
}

/** A listener that has just been deleted may have lost its sync too. */
export function flowOf(
  options: AdminApiOptions,
  listener: ListenerConfig,
  sync: SyncOutline | undefined,
  references: References,
): Flow {
  const { sourceType, topic, topicId, layout } = listener;
  const workerTopic = layout && isAppTopic(layout.topic.id) ? layout.topic.id : (topicId ?? DEFAULT_TOPIC);
  return {
    source: {
      type: sourceType,
      connection: references.connections.get(listener.connectionId)?.name ?? null,
      label: placeIn(topic, SOURCE_PLACES) ?? tablesOf(options, listener) ?? sourceType,
    },
    topic: isDirect(listener, options.topology) ? null : topicNameOf(workerTopic, references),
    destination: {
      type: sync?.type ?? '',
      connection: sync?.connection ?? null,
      label: placeIn(sync?.destination ?? {}, DESTINATION_PLACES) ?? null,
    },
    paused: sync?.paused ?? false,
  };
}
