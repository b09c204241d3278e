import { expect } from '@jest/globals';
import { FULL_SIZE } from '@millrace/testing';
import { changeTopic, deleteRecords, deleteTopic } from '../support/kafka-admin';
import { slotConfirmsAll } from '../support/replication';
import type { Rig } from '../support/rig';
import { GapTrial, IN_THE_GAP } from './gap-trial';

const LOSSES = { 'go with their topic': deleteTopic, ...(FULL_SIZE && { expire: deleteRecords }) };
/** A reader learns what it has missed from the next frame. */
const NEXT_CHANGE = `update t set v = 'next' where id = 1`;

export function kafkaGapCases(rig: Rig) {
  for (const [how, lose] of Object.entries(LOSSES)) {
    rig.test(`unread records of the change topic that ${how} are a gap`, async (scene) => {
      const trial = await GapTrial.open(scene);
      await trial.each((listener) => listener.patch({ status: 'Disabled' }));
      // Configs are taken up in order, so once a later listener runs, these have stopped.
      await scene.mirror('t', { into: 'later' });
      await scene.source.query(IN_THE_GAP);
      await slotConfirmsAll(scene.source);
      await lose(rig, await changeTopic(rig, scene.source));
      await trial.each((listener) => listener.enable());
      await scene.source.query(NEXT_CHANGE);
      await trial.expectGap('FRAMES_LOST', /Kafka topic \S+changes/);
    });

    rig.test(`unread records of the worker topic that ${how} are a gap`, async (scene) => {
      const assignedTopic = scene.source.name;
      await scene.api.put(`/v1/topics/${assignedTopic}`, { size: 'Small' });
      scene.own(() => scene.api.delete(`/v1/topics/${assignedTopic}`));
      const trial = await GapTrial.open(scene, { listener: { assignedTopic, ordering: 'total' } });
      const { kafkaTopic } = await scene.api.get<any>(`/v1/topics/${assignedTopic}`);
      const pause = (paused: boolean) => trial.each(({ name }) => scene.api.patch(`/v1/syncs/${name}`, { paused }));
      await pause(true);
      await trial.each((listener) => listener.shows({ message: expect.stringContaining('paused') }));
      await scene.source.query(IN_THE_GAP);
      await trial.each((listener) => listener.shows({ pendingChanges: 2 }));
      await lose(rig, kafkaTopic);
      await pause(false);
      await scene.source.query(NEXT_CHANGE);
      await trial.expectGap('FRAMES_LOST', /Kafka topic \S+worker/);
    });
  }
}
