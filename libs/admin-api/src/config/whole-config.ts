import type { ExportedConfig, Plan } from '@millrace/api-client';
import type { Catalog } from '@millrace/config-store';
import { type JsonObject, MillraceError, type Problem } from '@millrace/contracts';
import type { Caller, Write } from '../caller';
import { ListenerBody, SyncBody } from '../input/bodies';
import { Refusal } from '../input/faults';
import type { AdminApiOptions } from '../options';
import { applyEdit } from '../rules/apply-edit';
import type { Objection } from '../rules/objection';
import { ConfigApplyBody, ConfigPlanBody, type ConfigRequest, readConfigRequest } from './config-request';
import { Draft } from './draft';
import { EntryReader, MAX_CONFIG_FAULTS, within } from './entry-reader';
import { exportConfig } from './export-config';
import { planOf } from './plan';

interface Outcome {
  readonly plan: Plan;
  readonly catalog: Catalog;
}

/** Exports all connections, topics, syncs and listeners, and changes any number of them in one transaction. */
export class WholeConfig {
  constructor(private readonly options: AdminApiOptions) {}

  async export(): Promise<ExportedConfig> {
    return exportConfig(await this.options.store.admin.catalog(), this.options.topology);
  }

  async plan(body: JsonObject, caller: Caller): Promise<Plan> {
    return (await this.propose(body, caller)).plan;
  }

  /** Also gives the catalog as it would be. */
  propose(body: JsonObject, caller: Caller): Promise<Outcome> {
    return this.run(readConfigRequest(ConfigPlanBody, body), { caller, dryRun: true });
  }

  async apply(body: JsonObject, caller: Caller): Promise<Plan> {
    return (await this.run(readConfigRequest(ConfigApplyBody, body), { caller, dryRun: false })).plan;
  }

  private async run(request: ConfigRequest, write: Write): Promise<Outcome> {
    const { options } = this;
    const asking = { options, request, caller: write.caller, ids: new Map<string, string>() };
    let reader!: EntryReader, draft!: Draft, plan!: Plan;
    const catalog = await applyEdit(
      options,
      (before, findings) => {
        reader = new EntryReader(options, request, findings);
        draft = new Draft(asking, before, reader);
        return draft.build();
      },
      write,
      (proposal) => {
        const problems = [...reader.problems, ...proposal.objections.map((each) => located(each, request))];
        if (problems.length > 0) throw new Refusal(problems.slice(0, MAX_CONFIG_FAULTS));
        plan = planOf(proposal, request, draft.warnings, options);
        if ((request.fingerprint ?? plan.fingerprint) !== plan.fingerprint)
          throw new MillraceError(
            'PLAN_CHANGED',
            'The plan has become another since it was made, so nothing was applied.',
          );
      },
    );
    return { plan, catalog };
  }
}

/** A rule judges a listener together with its sync, and its path may be in either. */
function located({ connection, listener = '', sync = '', ...problem }: Objection, { maps }: ConfigRequest): Problem {
  if (connection !== undefined) return within('connections', connection, problem);
  const [field] = (problem.path ?? '').split('.');
  const inSync = field in new SyncBody();
  if (!inSync && (maps.listeners.has(listener) || !maps.syncs.has(sync)))
    return within('listeners', listener, { ...problem, path: field in new ListenerBody() ? problem.path : undefined });
  const lead = `For the listener "${listener}": `;
  const message = problem.message.startsWith(lead) ? problem.message : lead + problem.message;
  return within('syncs', sync, { ...problem, message, path: inSync ? problem.path : undefined });
}
