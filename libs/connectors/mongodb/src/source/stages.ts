import { isDeepStrictEqual } from 'node:util';
import { invalidField, messageOf, type JsonObject } from '@millrace/contracts';
import { parseShell } from '../bson/shell-syntax';
import { SCRIPT_OPERATORS, firstNameIn, isTree, revived, type Tree } from '../bson/wrappers';
import { ANYTHING, readByExpression, readByQuery, residueOf, rootOf } from './stage-fields';
import type { MongoTopic } from './topic';

export interface Stage {
  readonly name: string;
  readonly body: Tree;
}

export const STAGES_PATH = 'topic.changeStreamSettings.pipelineStages';

const NAMES = ['$match', '$project', '$addFields', '$set', '$unset'];
/** A delete has these too. */
const OF_THE_KEY = ['documentKey', 'ns'];
/** A copied document has nothing to stand for these. */
const OF_THE_EVENT = `operationType updateDescription fullDocumentBeforeChange clusterTime wallTime lsid txnNumber to
  ${ANYTHING}`.split(/\s+/);
const EVENT_FIELDS = ['fullDocument', ...OF_THE_KEY, ...OF_THE_EVENT];

function refuse(at: number, complaint: string, fix: string): never {
  throw invalidField(`${STAGES_PATH}.${at}`, complaint, fix);
}

/** In a `$project`, what keeps or drops a field and computes nothing. */
export const isFlag = (value: unknown): boolean => typeof value === 'boolean' || typeof value === 'number';

function stageOf(typed: string | JsonObject, at: number): Stage {
  const example = "Write one stage, such as { $match: { 'fullDocument.status': 'paid' } }.";
  let tree;
  try {
    tree = revived(parseShell(typeof typed === 'string' ? typed : JSON.stringify(typed)));
  } catch (error) {
    refuse(at, `cannot be read: ${messageOf(error)}`, example);
  }
  if (!isTree(tree) || Object.keys(tree).length !== 1) refuse(at, 'is not one stage', example);
  const [[name, body]] = Object.entries(tree);
  if (!NAMES.includes(name)) refuse(at, `is ${name}, which Millrace does not take`, `Use ${NAMES.join(', ')}.`);
  const script = firstNameIn(body, SCRIPT_OPERATORS);
  if (script) refuse(at, `has ${script}, which runs JavaScript`, "Use $expr and MongoDB's own operators.");
  if (name === '$unset')
    return { name: '$project', body: Object.fromEntries([body].flat().map((path) => [String(path), 0])) };
  return isTree(body) ? { name, body } : refuse(at, `has no object for ${name}`, example);
}

/**
 * A listener's pipeline stages. Those that look at the document alone define a set of documents, which a copy can read
 * too. Those that tell one event from another select events, and there is nothing to copy.
 */
export class Stages {
  readonly list: readonly Stage[];
  /** The fields that they add beside `fullDocument`, which become the document's. */
  readonly added: string[] = [];
  selectEvents = false;
  /** Whether each `$match` gives its verdict on a delete, which has no document. */
  judgeDeletes = true;

  /** Throws INVALID_CONFIG. */
  constructor({ changeStreamSettings }: MongoTopic) {
    this.list = (changeStreamSettings?.pipelineStages ?? []).map(stageOf);
    for (const [at, stage] of this.list.entries()) {
      if (stage.name === '$match') this.takeMatch(stage.body, at);
      else this.takeReshaping(stage, at);
    }
  }

  get selectDocuments(): boolean {
    return this.list.length > 0 && !this.selectEvents;
  }

  /** Whether an old row may be passed on. The server applies no stage to it, so it would show what they hide. */
  get keepOldValues(): boolean {
    return !this.selectDocuments && this.list.every(({ name }) => name === '$match');
  }

  private takeMatch(query: Tree, at: number): void {
    this.requireKnown(readByQuery(query), at);
    const [onInsert, ...onOthers] = ['insert', 'update', 'replace'].map((op) => residueOf(query, op));
    const onDelete = residueOf(query, 'delete');
    const reads = [onInsert, onDelete].flatMap((residue) => (isTree(residue) ? readByQuery(residue) : []));
    this.selectEvents ||=
      onInsert === false ||
      onDelete === false ||
      onOthers.some((residue) => !isDeepStrictEqual(residue, onInsert)) ||
      reads.some((field) => OF_THE_EVENT.includes(field)) ||
      // A delete that it picks by another key than it picks the rest by.
      (readsKeyAlone(onDelete) && onDelete !== true && !isDeepStrictEqual(onDelete, onInsert));
    this.judgeDeletes &&= readsKeyAlone(onDelete);
  }

  private takeReshaping({ name, body }: Stage, at: number): void {
    const reads = readByExpression(body);
    this.requireKnown(reads, at);
    this.selectEvents ||= reads.some((field) => OF_THE_EVENT.includes(field));
    for (const [path, value] of Object.entries(body)) {
      const [field, onlyPicks] = [rootOf(path), name === '$project' && isFlag(value)];
      if (path === '_id' && onlyPicks && value) continue;
      if (field === '_id' || (!onlyPicks && field !== 'fullDocument' && EVENT_FIELDS.includes(field)))
        refuse(at, `changes the event's ${field}`, `Leave it as it is. The document's own is fullDocument.${field}.`);
      if (onlyPicks) this.requireKnown([field], at);
      else if (field !== 'fullDocument' && !this.added.includes(field)) this.added.push(field);
    }
  }

  private requireKnown(fields: readonly string[], at: number): void {
    const unknown = fields.find((field) => !EVENT_FIELDS.includes(field) && !this.added.includes(field));
    if (unknown === undefined) return;
    refuse(
      at,
      `names ${unknown}, but a stage sees the change event`,
      `For the document's field, write fullDocument.${unknown}.`,
    );
  }
}

export function readsKeyAlone(residue: boolean | Tree): boolean {
  return typeof residue === 'boolean' || readByQuery(residue).every((field) => OF_THE_KEY.includes(field));
}
