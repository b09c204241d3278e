import { ClientKafka } from '@nestjs/microservices';
import kafkajs from 'kafkajs';
import { lastValueFrom } from 'rxjs';
import type { ControlTopic } from './control-topic';

/** No reader looks into it, so a message of any later format still means this. */
export const CONTROL_MESSAGE = 'read the store again';

/** Tells the other apps that the config has changed. */
export class ControlAnnouncer {
  private readonly client: ClientKafka;
  private due = false;
  private sending = false;

  constructor(private readonly topic: ControlTopic) {
    this.client = new ClientKafka({
      client: topic.clientConfig,
      producerOnlyMode: true,
      producer: { allowAutoTopicCreation: false, createPartitioner: kafkajs.Partitioners.DefaultPartitioner },
    });
  }

  /** Never waits or fails. Calls made during a send, or while Kafka is down, come to one more message. */
  announce(): void {
    this.due = true;
    if (!this.sending) void this.send();
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private async send(): Promise<void> {
    this.sending = true;
    await this.topic.persist(async () => {
      this.due = false;
      await lastValueFrom(this.client.emit(this.topic.name, CONTROL_MESSAGE));
      this.topic.availability.up();
    });
    this.sending = false;
    if (this.due && !this.topic.closed.aborted) void this.send();
  }
}
