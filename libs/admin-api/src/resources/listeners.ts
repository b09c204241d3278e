import type { Explanation } from '@millrace/api-client';
import { type Catalog, listenerBody, type References, type Selection } from '@millrace/config-store';
import { appTopicOf, findRegistered, type JsonObject, type ListenerConfig } from '@millrace/contracts';
import { isDirect } from '@millrace/planner';
import { dryRunListener, explainListener } from '@millrace/runtime';
import type { Caller, Write } from '../caller';
import type { Faults } from '../input/faults';
import { environmentOf } from '../options';
import { ListenerInput } from './listener-input';
import { toCheckOf } from './listener-pump';
import { readListenerStatus } from './listener-status';
import { planReset } from './reset';
import { replacing, Resource } from './resource';

export class Listeners extends Resource<ListenerConfig> {
  protected readonly kind = 'listener';

  async reset(name: string, body: JsonObject, write: Write): Promise<object> {
    const { restart, gap } = await planReset(this.options, await this.load(name), body);
    const view = await this.edit(name, write, (catalog) => {
      const listener = this.require(catalog, name);
      return { ...catalog, listeners: replacing(catalog.listeners, listener, restart(listener)) };
    });
    if (!gap || write.dryRun) return view;
    await this.options.store.runtime.recordGap((await this.load(name)).id, gap);
    return this.get(name, write.caller);
  }

  async explain(name: string): Promise<Explanation> {
    const listener = await this.load(name);
    const [sync] = await this.store.syncs({ name: listener.syncName });
    const topic = (await this.store.allTopics()).find(({ id }) => id === listener.topicId);
    const { topology, apps } = this.options;
    const explained = await explainListener(environmentOf(this.options), { listener, sync }, topology, topic);
    const ofApp = findRegistered(apps.registered, 'destination', sync.destinationType);
    if (!ofApp || isDirect(listener, topology)) return explained;
    const why = `The connector app "${ofApp.app}" reads a topic of its own.`;
    return { ...explained, topic: { topic: appTopicOf(ofApp).id, why } };
  }

  protected select(selection: Selection): Promise<ListenerConfig[]> {
    return this.store.listeners(selection);
  }

  protected rowsOf({ listeners }: Catalog): readonly ListenerConfig[] {
    return listeners;
  }

  protected readonly bodyOf = listenerBody;

  protected override statusOf(
    listeners: readonly ListenerConfig[],
    references: References,
    caller: Caller,
  ): Promise<object[]> {
    return readListenerStatus(this.options, listeners, references, caller);
  }

  protected override async previewOf(listener: ListenerConfig, catalog: Catalog): Promise<object> {
    const toCheck = await toCheckOf(this.options, catalog, listener.name);
    return { dryRun: await dryRunListener(environmentOf(this.options), toCheck, this.options.topology) };
  }

  protected withBody(catalog: Catalog, name: string, body: JsonObject, faults: Faults, caller: Caller): Catalog {
    return new ListenerInput(this.options, catalog, this.find(catalog, name), faults, caller).read(name, body);
  }

  protected without(catalog: Catalog, listener: ListenerConfig): Catalog {
    return { ...catalog, listeners: replacing(catalog.listeners, listener) };
  }
}
