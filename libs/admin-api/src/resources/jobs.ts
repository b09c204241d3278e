import type { Job } from '@millrace/api-client';
import type { StoredJob } from '@millrace/config-store';
import {
  describeProblem,
  type JobOrder,
  type Json,
  type JsonObject,
  type ListenerConfig,
  MillraceError,
} from '@millrace/contracts';
import { type Caller, seesValues } from '../caller';
import { quotable } from '../input/faults';
import type { AdminApiOptions } from '../options';
import { conditionOf, loadListener } from './listener-pump';
import { type Page, type PageRequest, readPage, SERIAL_KEYS } from './page';
import { messageFor, problemFor } from './withheld';

/** A result keeps the values of rows under this name alone. */
const withoutSamples = (result: Json): Json =>
  JSON.parse(JSON.stringify(result, (key, value: Json) => (key === 'samples' ? null : value))) as Json;

export class Jobs {
  constructor(private readonly options: AdminApiOptions) {}

  async start(listener: ListenerConfig, order: JobOrder, asked: JsonObject, caller: Caller): Promise<object> {
    return this.get(await this.options.store.jobAdmin.create(listener, order, asked, caller.name), caller);
  }

  async get(id: string, caller: Caller): Promise<object> {
    return this.present(await this.load(id), caller);
  }

  async list(request: PageRequest, caller: Caller, listenerName?: string): Promise<Page<object>> {
    const listenerId = listenerName === undefined ? undefined : (await loadListener(this.options, listenerName)).id;
    const { items, next } = await readPage<StoredJob>(request, {
      keys: SERIAL_KEYS,
      keyOf: ({ id }) => id,
      read: (olderThan, limit) => this.options.store.jobAdmin.list({ listenerId, olderThan, limit }),
    });
    const views: object[] = [];
    for (const job of items) views.push(await this.present(job, caller));
    return { items: views, next };
  }

  async cancel(id: string, caller: Caller): Promise<object> {
    await this.options.store.jobAdmin.cancel(await this.load(id), caller.name);
    return this.get(id, caller);
  }

  private async load(id: string): Promise<StoredJob> {
    const job = SERIAL_KEYS.test(id) ? await this.options.store.jobAdmin.get(id) : undefined;
    if (job) return job;
    throw new MillraceError('NOT_FOUND', `There is no job ${quotable(id)}.`, {
      fix: 'GET /v1/jobs lists those that are kept.',
    });
  }

  private async present(job: StoredJob, caller: Caller): Promise<Record<keyof Job, unknown>> {
    const { id, kind, listener, asked, state, progress, result, problem, by, createdAt, endedAt } = job;
    const trouble = problem && messageFor(caller, problem.code, describeProblem(problem));
    return {
      id,
      kind,
      listener,
      request: asked,
      state,
      message: state === 'Running' ? await this.waitingFor(job, trouble, caller) : trouble,
      code: problem?.code ?? null,
      problem: problemFor(caller, problem),
      progress,
      result: seesValues(caller) ? result : withoutSamples(result),
      by,
      createdAt,
      endedAt,
    };
  }

  private async waitingFor(job: StoredJob, trouble: string | null, caller: Caller): Promise<string | null> {
    const { store, topology } = this.options;
    const [listener] = await store.admin.listeners({ name: job.listener });
    if (!listener) return null;
    const { state, code, message } = await conditionOf(this.options, listener);
    const said = messageFor(caller, code, message);
    if (state !== 'Running') return `Waiting for the listener, which is ${state}.${said ? ` ${said}` : ''}`;
    if (trouble) return `Trying again after an error: ${trouble}`;
    if (!job.isHeld) return `Waiting for ${topology === 'cluster' ? 'listener-manager' : 'Millrace'} to take it up.`;
    return said && `Waiting for the listener. ${said}`;
  }
}
