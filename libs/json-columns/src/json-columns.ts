import { MAX_NAME_BYTES, MillraceError, refuseRepeats, type Column, type Row } from '@millrace/contracts';
import { ByteWriter } from '@millrace/values';
import { cellWriterOf } from './cells';
import { DOCUMENT_COLUMN, type ColumnConfig } from './column-config';
import { canonicalType } from './column-types';
import { membersOf } from './json-parts';
import { JsonPath } from './json-path';
import { OPEN_OBJECT, unreadable } from './json-text';
import { ABSENT, Picker } from './picker';

/** Finds a value that the one pass over the document does not. */
type Search = (document: Buffer) => Buffer | undefined;

const isPath = ({ name, implied }: ColumnConfig): boolean => !implied && /^\$($|[.[])/.test(name);

function columnOf(config: ColumnConfig, field: string): Column {
  const name = isPath(config) && !config.path ? config.name.replace(/^\$\.?/, '') || DOCUMENT_COLUMN.name : config.name;
  if (Buffer.byteLength(name) > MAX_NAME_BYTES || name.includes('\0')) {
    throw new MillraceError('INVALID_CONFIG', `${name} cannot be a column's name, which has at most 63 bytes.`, {
      path: `${field}.name`,
      fix: 'Give the column a shorter name, and this as its path.',
    });
  }
  // Text of an unknown type converts to whatever an expression compares it with.
  if (config.implied === 'read') return { name, type: 'unknown', withheld: true, guessed: true };
  if (config.implied === 'passed') return { name, type: 'text', untyped: true, guessed: true };
  if (config.implied) return { name, type: 'text', untyped: true };
  return { name, type: canonicalType(config.type ?? 'text', `${field}.type`) };
}

function inAnyCase(name: string): Search {
  const wanted = name.toLowerCase();
  return (document) => [...(membersOf(document) ?? [])].findLast(([found]) => found.toLowerCase() === wanted)?.[1];
}

function byPath(path: JsonPath, { name, type }: Column): Search {
  const gathers = !path.isSingular && /^jsonb?$|\[\]$/.test(type);
  return (document) => {
    const matches = path.select(document);
    if (gathers) return Buffer.from(`[${matches.join(',')}]`);
    if (matches.length < 2) return matches[0];
    throw unreadable(`The path of ${name} matches ${matches.length} values, which only jsonb or an array can hold.`);
  };
}

/** Turns JSON documents into rows. Nothing passes through a JavaScript number or date. */
export class JsonColumns {
  readonly columns: readonly Column[];
  private readonly picker: Picker;
  /** Whether anything but an object would give a row of nothing. */
  private readonly needsObject: boolean;
  private readonly cells: ((writer: ByteWriter, json: Buffer, start: number, end: number) => void)[];

  /** Throws INVALID_CONFIG. `field` is where the config has them. */
  constructor(configs: readonly ColumnConfig[], field = 'topic.columns') {
    this.columns = configs.map((config, at) => columnOf(config, `${field}.${at}`));
    const names = this.columns.map(({ name }) => name);
    refuseRepeats(names, field);
    const paths = configs.map((config, at) => {
      if (config.path !== undefined) return new JsonPath(config.path, `${field}.${at}.path`);
      return isPath(config) ? new JsonPath(config.name, `${field}.${at}.name`) : undefined;
    });
    const picked = paths.map((path, at) => (path ? (path.steps ?? []) : [names[at]]));
    this.needsObject = picked.length > 0 && picked.every(([first]) => typeof first === 'string');
    this.picker = new Picker([...picked, []]);
    this.cells = this.columns.map((column, at) => {
      const write = cellWriterOf(column.name, column.withheld ? 'text' : column.type);
      const [path, span] = [paths[at], this.picker.spans[at]];
      const isPicked = !path || path.steps !== undefined;
      const search = isPicked ? configs[at].implied && inAnyCase(column.name) : byPath(path, column);
      return (writer, json, start, end) => {
        if (!search || (isPicked && span.start !== ABSENT)) return write(writer, json, span.start, span.end);
        const found = search(json.subarray(start, end));
        write(writer, found ?? json, found ? 0 : ABSENT, found?.length ?? ABSENT);
      };
    });
  }

  /** Throws DOCUMENT_UNREADABLE, with a reason that quotes no value. A missing value is NULL, and so is `null`. */
  row(document: Buffer | string): Row {
    const json = typeof document === 'string' ? Buffer.from(document) : document;
    const writer = new ByteWriter(256);
    writer.uint16(this.cells.length);
    this.writeCells(writer, json);
    return writer.finish();
  }

  /** The cells alone, for a row that has others too. After an error, some may have been written. */
  writeCells(writer: ByteWriter, json: Buffer, start = 0, end = json.length): void {
    this.picker.pick(json, start, end);
    if (this.needsObject && json[this.picker.spans[this.cells.length].start] !== OPEN_OBJECT) {
      throw unreadable('The JSON is not an object, so it has none of the columns.');
    }
    for (const write of this.cells) write(writer, json, start, end);
  }
}
