import type { FilterTrial, TailPage } from '@millrace/api-client';
import type { JsonObject } from '@millrace/contracts';
import { Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiQuery } from '@nestjs/swagger';
import { FilterTrialBody, TailQuery } from '../input/console-bodies';
import { readAll } from '../input/envelope';
import { Tails } from '../tail/tails';
import { JsonBody } from './json-body';
import { Operation } from './operation';

@Controller('v1/listeners/:name')
export class TailController {
  constructor(private readonly tails: Tails) {}

  @Get('tail')
  @Operation({
    summary: 'Gives the latest changes, and waits a few seconds for one',
    role: 'operator',
    gives: 'TailPage',
  })
  @ApiQuery({ type: TailQuery })
  tail(@Param('name') name: string, @Query() query: JsonObject): Promise<TailPage> {
    return this.tails.read(name, readAll(TailQuery, query));
  }

  @Post('try-filter')
  @Operation({
    summary: "Tries a filter on the listener's last few changes, those that it dropped too",
    role: 'operator',
    takes: 'FilterTrialBody',
    gives: 'FilterTrial',
  })
  tryFilter(@Param('name') name: string, @JsonBody() body: JsonObject): Promise<FilterTrial> {
    return this.tails.tryFilter(name, readAll(FilterTrialBody, body));
  }
}
