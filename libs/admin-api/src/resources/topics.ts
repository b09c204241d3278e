import { type Catalog, newId, type Selection, topicBody } from '@millrace/config-store';
import { DEFAULT_TOPIC, type JsonObject, MillraceError, type TopicConfig } from '@millrace/contracts';
import type { Write } from '../caller';
import { TOPIC_STATUS } from '../http/topic-schemas';
import { TopicBody } from '../input/bodies';
import { readEnvelope } from '../input/envelope';
import { Faults, quotable } from '../input/faults';
import { mergePatch } from '../input/merge-patch';
import { byName } from '../input/row-index';
import { checkName } from './names';
import { replacing, Resource } from './resource';
import { DEFAULT_ROW, namesDefaultTopic } from './topic-name';
import { readTopicStatus } from './topic-status';

const READ_ONLY = ['name', ...Object.keys(TOPIC_STATUS)];

export class Topics extends Resource<TopicConfig> {
  protected readonly kind = 'topic';

  /** A `name` renames it. Its listeners hold its id, and so follow. */
  override patch(name: string, patch: JsonObject, write: Write): Promise<object> {
    const newName = typeof patch.name === 'string' ? patch.name : name;
    return this.edit(newName, write, (catalog) => {
      const topic = this.require(catalog, name);
      const faults = new Faults();
      checkName(patch.name ?? name, faults);
      if (newName !== name && this.find(catalog, newName)) {
        faults.add('name', `is taken: there is a topic "${quotable(newName)}" already`, 'Choose another name.');
      }
      const renamed = { ...catalog, topics: replacing(catalog.topics, topic, { ...topic, name: newName }) };
      return this.withBody(renamed, newName, mergePatch(topicBody(topic), patch), faults);
    });
  }

  protected async select(selection: Selection): Promise<TopicConfig[]> {
    const rows = await this.store.topics(selection);
    if (this.options.topology === 'standalone') return rows;
    if ('name' in selection) return namesDefaultTopic(selection.name) ? [DEFAULT_ROW] : rows;
    if (selection.after >= DEFAULT_TOPIC) return rows;
    const earlier = rows.filter(({ name }) => name < DEFAULT_TOPIC);
    return [...earlier, DEFAULT_ROW, ...rows.slice(earlier.length)].slice(0, selection.limit);
  }

  protected rowsOf({ topics }: Catalog): readonly TopicConfig[] {
    return topics;
  }

  protected override require(catalog: Catalog, name: string): TopicConfig {
    refuseDefault(name);
    return super.require(catalog, name);
  }

  protected bodyOf(topic: TopicConfig): JsonObject {
    return topic === DEFAULT_ROW ? { size: null } : topicBody(topic);
  }

  protected override statusOf(topics: readonly TopicConfig[]): Promise<object[]> {
    return readTopicStatus(this.options, topics);
  }

  protected withBody(catalog: Catalog, name: string, body: JsonObject, faults: Faults): Catalog {
    const topic = this.read(catalog, name, body, faults);
    return { ...catalog, topics: replacing(catalog.topics, this.find(catalog, name), topic) };
  }

  read({ topics }: Catalog, name: string, body: JsonObject, faults: Faults): TopicConfig {
    refuseDefault(name);
    const hyphenated = typeof body.size === 'string' ? { ...body, size: body.size.replace(' ', '-') } : body;
    const { size } = readEnvelope(TopicBody, hyphenated, faults, { readOnly: READ_ONLY });
    faults.throwIfAny();
    return { id: newId(), revision: 0, ...byName(topics, name), name, size: size! };
  }

  protected without(catalog: Catalog, topic: TopicConfig): Catalog {
    this.refuseIfUsed(topic, { listener: catalog.listeners.filter(({ topicId }) => topicId === topic.id) });
    return { ...catalog, topics: replacing(catalog.topics, topic) };
  }
}

function refuseDefault(name: string): void {
  if (!namesDefaultTopic(name)) return;
  throw new MillraceError(
    'INVALID_CONFIG',
    `The name "${name}" is reserved for the default topic, which is read-only.`,
    {
      path: 'name',
      fix: "Use another name. MILLRACE_DEFAULT_TOPIC_PARTITIONS sets the default topic's size.",
    },
  );
}
