import type { Catalog } from '@millrace/config-store';
import { MillraceError } from '@millrace/contracts';
import type { Write } from '../caller';
import { Refusal } from '../input/faults';
import type { AdminApiOptions } from '../options';
import { findAppMisfits } from './app-rules';
import { Captures } from './captures';
import { findDuplicates } from './duplicates';
import { checkExclusiveNames } from './exclusive-names';
import { Findings } from './findings';
import { editedFlows } from './flow';
import { withGeneration } from './generations';
import { checkConnections, checkFlows } from './live-checks';
import { findLoops } from './loops';
import type { Objection } from './objection';
import { Places } from './places';
import { ServerVisits } from './server-visits';
import { findTooManyTopics } from './threads';

/** A round is repeated only to take in answers, or because another request changed what had been asked about. */
const MAX_ROUNDS = 12;

export interface Proposal {
  readonly before: Catalog;
  readonly after: Catalog;
  readonly objections: readonly Objection[];
  /** The listeners whose servers could not be asked. */
  readonly unchecked: readonly string[];
}

interface Round {
  readonly options: AdminApiOptions;
  readonly findings: Findings;
  readonly visits: ServerVisits;
  readonly object: (objections: readonly Objection[]) => void;
}

/**
 * Saves an edit with all that follows from it, and gives the catalog as it is then, or would be. The live servers are
 * asked between rounds, with no lock held, and the round that saves has found every answer still to apply.
 *
 * The first rule that objects refuses the edit, unless there is a `review`. That hears every rule, under the store's
 * lock, and must throw if nothing is to be saved.
 */
export async function applyEdit(
  options: AdminApiOptions,
  edit: (catalog: Catalog, findings: Findings) => Catalog,
  { dryRun, caller }: Write,
  review?: (proposal: Proposal) => void,
): Promise<Catalog> {
  const [findings, visits] = [new Findings(), new ServerVisits(options.store.admin)];
  const propose = (before: Catalog): Catalog | undefined => {
    const objections: Objection[] = [];
    const object = (found: readonly Objection[]): void => {
      if (!review && found.length > 0) throw new Refusal(found);
      for (const objection of found) objections.push(objection);
    };
    visits.unchecked.clear();
    const edited = options.apps.consulting(findings, () => edit(before, findings));
    const after = edited && withConsequences(before, edited, { options, findings, visits, object });
    if (!after || !findings.complete) return undefined;
    review?.({ before, after, objections, unchecked: [...visits.unchecked] });
    return after;
  };

  for (let round = 0; round < MAX_ROUNDS; round++) {
    let proposed: Catalog | undefined;
    const saved = await options.store.admin.change((before) => {
      proposed = propose(before);
      return proposed && !dryRun ? proposed : before;
    }, caller.name);
    if (proposed) return dryRun ? proposed : saved;
    await findings.answerAll();
    await options.apps.refresh();
  }
  throw new MillraceError('EDIT_CONFLICT', 'Other requests kept changing the config while this one was being checked.');
}

function withConsequences(before: Catalog, edited: Catalog, { options, findings, visits, object }: Round): Catalog {
  if (edited === before) return before;
  const invalid = checkConnections(before, edited, options, findings);
  object([...invalid.values()]);
  object(findTooManyTopics(before, edited, options, findings));
  options.apps.learnTablesOf([...before.listeners, ...edited.listeners], findings);
  // Nothing connects with attributes that have yet to be validated, or that are not valid.
  if (!findings.complete) return edited;
  const sound = editedFlows(before, edited).filter(
    ({ source, destination }) => !invalid.has(source.id) && !invalid.has(destination.id),
  );

  const captures = new Captures(options, findings);
  const flows = captures.assign(sound);
  object(findAppMisfits(flows, options));
  const places = new Places(flows, options.connectors);
  object(findDuplicates(flows, places, options.connectors));
  object(findLoops(flows, places));
  object(checkFlows(flows, places, options, findings, visits));
  // Whether two listeners share a reader is known only once the servers have been compared.
  const namingProblems = checkExclusiveNames(flows, captures, options, findings);
  if (findings.complete) object(namingProblems);

  const sources = new Set(flows.map(({ source }) => source.id));
  return {
    ...edited,
    connections: edited.connections.filter(({ id, name }) => name !== null || sources.has(id)),
    listeners: flows.map((flow) => withGeneration(flow, options)),
  };
}
