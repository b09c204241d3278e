import { createHash } from 'node:crypto';
import { Script, quoteText } from '@millrace/postgres-client';
import type { Binding } from './binding';
import { OUTDATED } from './bookkeeping';
import type { Conduct } from './conduct';
import { columnTypesOf } from './surroundings';

/** Every commit empties each staging table of the session, used or not. */
const MAX_STAGES = 8;

/** A transaction that is being put together, and the state that its statements leave the session in. */
export class Draft {
  readonly script = new Script();
  private isReplica = false;

  /** `stages` names the session's staging tables, as far as we know. */
  constructor(private readonly stages: Set<string>) {
    if (stages.size <= MAX_STAGES) return;
    this.script.sql('discard temp;');
    stages.clear();
  }

  /** Has the next statements skip triggers and foreign keys, or not, if the table has any. */
  actAsFor({ skipsTriggers, keepsSourceOrder }: Pick<Conduct, 'skipsTriggers' | 'keepsSourceOrder'>): void {
    if (skipsTriggers === this.isReplica || !(skipsTriggers || keepsSourceOrder)) return;
    this.isReplica = skipsTriggers;
    this.script.sql(`set local session_replication_role = ${skipsTriggers ? 'replica' : 'default'};`);
  }

  /**
   * Gives an empty temporary table. Its name follows from its columns' types, so the session makes it once, for all
   * tables that are alike. One that has been altered since it was opened must not make it: that would bend their rows.
   */
  stage({ table, target }: Binding, selectList: string): string {
    const types = JSON.stringify(target.columnTypes);
    const name = `pg_temp.stage_${createHash('sha256').update(selectList).update(types).digest('hex').slice(0, 24)}`;
    this.stages.add(name);
    const make = `#variable_conflict use_column
    begin
      if to_regclass('${name}') is not null then return; end if;
      create temp table ${name} on commit delete rows as select ${selectList} from ${table} with no data;
      if not to_jsonb(${columnTypesOf(target.id)}) @> ${quoteText(types)} then
        raise sqlstate '${OUTDATED}' using message = 'a column has been altered, and its table is opened anew';
      end if;
    end`;
    this.script.sql(`do ${quoteText(make)}; delete from ${name};`);
    return name;
  }
}
