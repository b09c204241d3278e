import { waitFor, type ApiClient, type Cluster } from '@millrace/testing';
import type { Arena } from '../arena';
import type { RaceOptions } from '../options';
import { outputOf } from '../progress';
import { CLUSTER } from '../routes';

export interface Lanes {
  readonly topic: string;
  readonly partitions: readonly number[];
  readonly cutting: boolean;
}

export async function hostCluster(arena: Arena, options: RaceOptions): Promise<Cluster> {
  return arena.host(await CLUSTER.start(arena, outputOf(options)));
}

export async function lanesOf(api: ApiClient, listener: string): Promise<Lanes> {
  return (await api.get<{ lanes: Lanes }>(`/v1/listeners/${listener}`)).lanes;
}

export async function awaitLanes(api: ApiClient, listener: string, topic: string, count: number): Promise<void> {
  await waitFor(
    `${listener} to take ${count} of the partitions of ${topic}`,
    async () => {
      const lanes = await lanesOf(api, listener);
      return lanes.topic === topic && lanes.partitions.length === count && !lanes.cutting;
    },
    { timeoutMs: 60_000, intervalMs: 50 },
  );
}

export async function moveToSmallTopic(api: ApiClient, listener: string, topic: string): Promise<void> {
  await api.put(`/v1/topics/${topic}`, { size: 'Small' });
  await api.patch(`/v1/listeners/${listener}`, { assignedTopic: topic });
  await awaitLanes(api, listener, topic, 1);
}
