import { counted, type Topic, type TopicSize } from '@millrace/api-client';
import { TOPIC_SIZES } from '@millrace/contracts';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { announce } from '../api/queries';
import { Choices } from '../ui/choices';
import { ConfirmDialog } from '../ui/dialog';
import { TextField } from '../ui/field';

const SIZES = Object.entries(TOPIC_SIZES).map(([size, partitions]) => ({
  value: size as TopicSize,
  label: size,
  hint: counted(partitions, 'partition'),
}));

interface EditProps {
  /** Left out for a new one. */
  readonly topic?: Topic;
  readonly topics: readonly Topic[];
  readonly onClose: () => void;
}

export function EditTopic({ topic, topics, onClose }: EditProps): ReactNode {
  const [typed, setTyped] = useState(topic?.name ?? '');
  const [size, setSize] = useState(topic?.size ?? 'Small');
  const name = typed.trim();
  const save = async (): Promise<void> => {
    // A PUT would resize the topic that has this name.
    if (!topic && topics.some((other) => other.name === name))
      throw new Error(`There is a topic “${name}” already. Choose another name.`);
    await (topic ? api.topics.patch(topic.name, { name, size }) : api.topics.put(name, { size }));
    await announce(topic ? 'The topic is saved.' : 'The topic is made. Edit a listener to assign it.');
  };
  return (
    <ConfirmDialog
      title={topic ? `Edit ${topic.name}` : 'New topic'}
      action={topic ? 'Save' : 'Create'}
      onConfirm={save}
      onClose={onClose}
    >
      <TextField label="Name" required pattern=".*[^\s.].*" maxLength={200} value={typed} onChange={setTyped} />
      <Choices label="Size" options={SIZES} value={size} onChange={setSize} />
      <p className="muted">
        Each partition can have a thread of its own. A topic can be renamed and resized while it is in use.
      </p>
    </ConfirmDialog>
  );
}

export function DeleteTopic({ topic, onClose }: { topic: Topic; onClose: () => void }): ReactNode {
  const remove = (): Promise<void> => api.topics.delete(topic.name).then(() => announce('The topic is deleted.'));
  return (
    <ConfirmDialog title={`Delete ${topic.name}?`} action="Delete" danger onConfirm={remove} onClose={onClose}>
      <p>Its partitions in Kafka go with it. A topic cannot be deleted while a listener is assigned to it.</p>
    </ConfirmDialog>
  );
}
