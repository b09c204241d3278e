import type { JsonObject, Role } from '@millrace/contracts';
import { Delete, Get, Param, Patch, Put, Res } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import type { Response } from 'express';
import type { Caller, Write } from '../caller';
import type { Page, PageRequest } from '../resources/page';
import type { Named, Resource } from '../resources/resource';
import { JsonBody } from './json-body';
import { ListOperation, Operation, ref } from './operation';
import { Paging, Writing } from './query';
import { Calling } from './role.guard';

type Served = Pick<Resource<Named>, 'list' | 'get' | 'put' | 'patch' | 'delete'>;

/** The five routes that every resource has. `schema` names it in the OpenAPI document. */
export function resourceController(
  schema: string,
  roles: { read: Role; write: Role },
): new (resource: Served) => object {
  const kind = schema.toLowerCase();

  class ResourceController {
    constructor(private readonly resource: Served) {}

    @Get()
    @ListOperation(`Lists ${kind}s by name`, schema, roles.read)
    list(@Paging() page: PageRequest, @Calling() caller: Caller): Promise<Page<object>> {
      return this.resource.list(page, caller);
    }

    @Get(':name')
    @Operation({ summary: `Reads a ${kind}`, role: roles.read, gives: schema })
    get(@Param('name') name: string, @Calling() caller: Caller): Promise<object> {
      return this.resource.get(name, caller);
    }

    @Put(':name')
    @Operation({
      summary: `Creates or replaces a ${kind}`,
      role: roles.write,
      takes: `${schema}Body`,
      gives: schema,
      dryRun: true,
    })
    @ApiResponse({ status: 201, description: 'Created.', schema: ref(schema) })
    async put(
      @Param('name') name: string,
      @JsonBody() body: JsonObject,
      @Writing() write: Write,
      @Res({ passthrough: true }) response: Response,
    ): Promise<object> {
      const { created, view } = await this.resource.put(name, body, write);
      if (created) response.status(201);
      return view;
    }

    @Patch(':name')
    @Operation({
      summary: `Changes part of a ${kind}`,
      role: roles.write,
      takes: 'MergePatch',
      gives: schema,
      dryRun: true,
    })
    patch(@Param('name') name: string, @JsonBody() patch: JsonObject, @Writing() write: Write): Promise<object> {
      return this.resource.patch(name, patch, write);
    }

    @Delete(':name')
    @Operation({ summary: `Deletes a ${kind}`, role: roles.write, dryRun: true })
    delete(@Param('name') name: string, @Writing() write: Write): Promise<void> {
      return this.resource.delete(name, write);
    }
  }
  return ResourceController;
}
