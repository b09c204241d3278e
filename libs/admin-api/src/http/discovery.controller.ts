import type { CheckReport, Page, Preview, SourceTable, TablePage } from '@millrace/api-client';
import type { JsonObject } from '@millrace/contracts';
import { Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiBody, ApiQuery } from '@nestjs/swagger';
import type { Caller } from '../caller';
import { Discovery } from '../discovery/discovery';
import { Previews } from '../discovery/previews';
import { CheckQuery, TableQuery } from '../input/console-bodies';
import { readAll } from '../input/envelope';
import { JsonBody } from './json-body';
import { Operation, ref } from './operation';
import { Acting } from './query';
import { Calling } from './role.guard';

const Drafted = ApiBody({
  schema: ref('ConnectionBody'),
  required: false,
  description: 'Used in place of the stored connection, and not saved. It needs an admin.',
});

@Controller('v1')
export class DiscoveryController {
  constructor(
    private readonly discovery: Discovery,
    private readonly previews: Previews,
  ) {}

  @Post('connections/:name/check')
  @Operation({
    summary: 'Tries a connection, saved or not, and says how to mend what fails',
    role: 'operator',
    gives: 'CheckReport',
  })
  @ApiQuery({ type: CheckQuery })
  @Drafted
  check(
    @Param('name') name: string,
    @JsonBody() draft: JsonObject,
    @Query() query: JsonObject,
    @Calling() caller: Caller,
  ): Promise<CheckReport> {
    return this.discovery.check({ name, draft, caller }, readAll(CheckQuery, query).for);
  }

  @Get('connections/:name/tables')
  @Operation({
    summary: "Lists a connection's tables, and why any cannot be synced",
    role: 'operator',
    gives: 'TablePage',
  })
  @ApiQuery({ type: TableQuery })
  tables(@Param('name') name: string, @Query() query: JsonObject, @Calling() caller: Caller): Promise<TablePage> {
    return this.draftTables(name, {}, query, caller);
  }

  @Post('connections/:name/tables')
  @Operation({ summary: 'Lists the tables of a connection that is not saved', role: 'admin', gives: 'TablePage' })
  @ApiQuery({ type: TableQuery })
  @Drafted
  draftTables(
    @Param('name') name: string,
    @JsonBody() draft: JsonObject,
    @Query() query: JsonObject,
    @Calling() caller: Caller,
  ): Promise<TablePage> {
    return this.discovery.tablesAt({ name, draft, caller }, readAll(TableQuery, query));
  }

  @Get('listeners/:name/tables')
  @Operation({
    summary: "Lists a listener's tables, with the source's columns",
    role: 'operator',
    gives: 'SourceTablePage',
  })
  @ApiQuery({ type: TableQuery })
  listenerTables(@Param('name') name: string, @Query() query: JsonObject): Promise<Page<SourceTable>> {
    return this.discovery.tablesOf(name, readAll(TableQuery, query));
  }

  @Post('preview')
  @Operation({
    summary: 'Shows the rows that an unsaved listener and sync would write, and the SQL that they would run',
    role: 'operator',
    takes: 'PreviewBody',
    gives: 'Preview',
  })
  preview(@JsonBody() body: JsonObject, @Acting() caller: Caller): Promise<Preview> {
    return this.previews.of(body, caller);
  }
}
