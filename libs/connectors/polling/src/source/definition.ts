import type { SourceDefinition } from '@millrace/connector-kit';
import { DIALECTS, dialectOf } from '../dialects';
import { translateCinchy } from './cinchy';
import { firstTableOf } from './first-table';
import type { PollCursor } from './poller';
import { PollingFeed } from './polling-feed';
import { TOPIC_SCHEMA, identityOf, type PollingTopic } from './topic';

export const pollingDefinition: SourceDefinition<PollCursor, PollingTopic> = {
  type: 'polling',
  aliases: ['Data Polling', 'Polling Event'],
  connectionTypes: DIALECTS.map(({ connectionType }) => connectionType),
  connectionTypeOf: (attributes) => dialectOf(attributes).connectionType,
  schema: TOPIC_SCHEMA,
  translate: translateCinchy,
  tableOf(topic) {
    const { schema, name } = firstTableOf(topic);
    return { schema, name };
  },
  identityOf,
  // The rest is of use to nobody else, and may be large.
  heartbeatKeyOf: ({ place }) => JSON.stringify({ cursor: place?.value ?? null }),
  connect: (context) => PollingFeed.connect(context),
};
