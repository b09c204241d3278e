import type { JsonObject } from '@millrace/contracts';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { Request } from 'express';
import type { Caller, Write } from '../caller';
import { BooleanField, IntegerField, readAll, TextField } from '../input/envelope';
import { Faults, quotable } from '../input/faults';
import { DEFAULT_LIMIT, type PageRequest } from '../resources/page';
import { callerOf } from './role.guard';

export class WriteQuery {
  @BooleanField('Checks the request, and saves nothing.')
  dryRun?: boolean;
}

export class PageQuery {
  @IntegerField(`Default: ${DEFAULT_LIMIT}.`, 1, 1000)
  limit?: number;

  @TextField('The "next" of the page before.')
  cursor?: string;
}

/** An unknown parameter is refused, or else a misspelt `dryRun` would save. */
function readQuery<Query extends object>(type: new () => Query, context: ExecutionContext): Query {
  return readAll(type, context.switchToHttp().getRequest<Request>().query as JsonObject);
}

export const Writing = createParamDecorator((_: unknown, context: ExecutionContext): Write => {
  return { caller: callerOf(context)!, dryRun: readQuery(WriteQuery, context).dryRun ?? false };
});

/** Who calls an action. It takes no parameter, least of all a `dryRun` that it would ignore. */
export const Acting = createParamDecorator((_: unknown, context: ExecutionContext): Caller => {
  const faults = new Faults();
  for (const key of Object.keys(context.switchToHttp().getRequest<Request>().query))
    faults.add(quotable(key), 'is not a parameter of this call', 'Leave it out. Fields go in the body.');
  faults.throwIfAny();
  return callerOf(context)!;
});

export const Paging = createParamDecorator((_: unknown, context: ExecutionContext): PageRequest => {
  const { limit = DEFAULT_LIMIT, cursor } = readQuery(PageQuery, context);
  return { limit, cursor };
});
