import { type LoggedChange, RESOURCE_KINDS } from '@millrace/config-store';
import { hasRole } from '@millrace/contracts';
import { Controller, Get, Inject } from '@nestjs/common';
import type { Caller } from '../caller';
import { ADMIN_API_OPTIONS, type AdminApiOptions } from '../options';
import { type Page, type PageRequest, readPage, SERIAL_KEYS } from '../resources/page';
import { ListOperation } from './operation';
import { Paging } from './query';
import { Calling } from './role.guard';

@Controller('v1/changes')
export class ChangesController {
  constructor(@Inject(ADMIN_API_OPTIONS) private readonly options: AdminApiOptions) {}

  @Get()
  @ListOperation(
    'Lists changes of config and actions, newest first. Only an admin sees those of tokens',
    'Change',
    'viewer',
  )
  list(@Paging() page: PageRequest, @Calling() caller: Caller): Promise<Page<LoggedChange>> {
    const resources = RESOURCE_KINDS.filter((kind) => kind !== 'token' || hasRole(caller, 'admin'));
    return readPage(page, {
      keys: SERIAL_KEYS,
      keyOf: ({ id }) => id,
      read: (olderThan, limit) => this.options.store.admin.changes({ resources, olderThan, limit }),
    });
  }
}
