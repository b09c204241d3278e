import type { JsonObject } from '@millrace/contracts';
import { Controller, Delete, Get, Param, Post } from '@nestjs/common';
import type { Caller } from '../caller';
import { LettersBody } from '../input/action-bodies';
import { readAll } from '../input/envelope';
import { DeadLetters } from '../resources/dead-letters';
import type { Page, PageRequest } from '../resources/page';
import { JsonBody } from './json-body';
import { JobOperation, ListOperation, Operation } from './operation';
import { Acting, Paging } from './query';
import { Calling } from './role.guard';

const idsIn = (body: JsonObject): string[] | null => readAll(LettersBody, body).ids?.map(String) ?? null;

@Controller('v1/listeners/:name/dead-letters')
export class DeadLettersController {
  constructor(private readonly letters: DeadLetters) {}

  @Get()
  @ListOperation('Lists the changes that were set aside, oldest first', 'DeadLetter', 'viewer')
  list(@Param('name') name: string, @Paging() page: PageRequest, @Calling() caller: Caller): Promise<Page<object>> {
    return this.letters.list(name, page, caller);
  }

  @Post('replay')
  @JobOperation('Replays some dead letters, or all', 'LettersBody')
  replay(@Param('name') name: string, @JsonBody() body: JsonObject, @Acting() caller: Caller): Promise<object> {
    return this.letters.replay(name, idsIn(body), caller);
  }

  @Post(':id/replay')
  @JobOperation('Replays one dead letter')
  replayOne(@Param('name') name: string, @Param('id') id: string, @Acting() caller: Caller): Promise<object> {
    return this.letters.replay(name, [id], caller);
  }

  @Post('discard')
  @Operation({
    summary: 'Discards some dead letters, or all',
    role: 'operator',
    takes: 'LettersBody',
    gives: 'Discarded',
  })
  discard(@Param('name') name: string, @JsonBody() body: JsonObject, @Acting() caller: Caller): Promise<object> {
    return this.letters.discard(name, idsIn(body), caller);
  }

  @Delete(':id')
  @Operation({ summary: 'Discards one dead letter', role: 'operator' })
  async discardOne(@Param('name') name: string, @Param('id') id: string, @Acting() caller: Caller): Promise<void> {
    await this.letters.discard(name, [id], caller);
  }
}
