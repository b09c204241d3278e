import type { FilterCheck, FilterVocabulary } from '@millrace/api-client';
import type { JsonObject } from '@millrace/contracts';
import { compileFilter, testFilter, VOCABULARY, type FilterVerdict, type SampleRow } from '@millrace/filter-language';
import { Controller, Get, Post } from '@nestjs/common';
import { FilterTestBody } from '../input/bodies';
import { FilterCheckBody } from '../input/console-bodies';
import { readAll } from '../input/envelope';
import { checkFilter, kindOf } from '../tail/filter-check';
import { ExactJsonBody, JsonBody } from './json-body';
import { Operation } from './operation';

@Controller('v1/filters')
export class FiltersController {
  @Get('vocabulary')
  @Operation({
    summary: "Lists the filter language's keywords, functions and parameters",
    role: 'viewer',
    gives: 'FilterVocabulary',
  })
  vocabulary(): FilterVocabulary {
    return VOCABULARY;
  }

  @Post('check')
  @Operation({
    summary: "Checks a filter against a table's columns, and says where its error is",
    role: 'operator',
    takes: 'FilterCheckBody',
    gives: 'FilterCheck',
  })
  check(@JsonBody() body: JsonObject): FilterCheck {
    const { filter, columns = [] } = readAll(FilterCheckBody, body);
    const scope = { columns: columns.map(({ name, type }) => ({ name, type })) };
    return checkFilter(filter, (expression) =>
      columns.length > 0 ? compileFilter(expression, scope).kind : kindOf(expression),
    );
  }

  @Post('test')
  @Operation({
    summary: 'Tries a filter on a change',
    role: 'operator',
    takes: 'FilterTestBody',
    gives: 'FilterVerdict',
  })
  test(@JsonBody() body: JsonObject, @ExactJsonBody() rows: { before?: SampleRow; after?: SampleRow }): FilterVerdict {
    const { filter, op } = readAll(FilterTestBody, body);
    return testFilter({ filter, op, before: rows.before, after: rows.after });
  }
}
