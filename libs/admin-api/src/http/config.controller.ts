import type { ExportedConfig, Plan } from '@millrace/api-client';
import type { JsonObject } from '@millrace/contracts';
import { Controller, Get, Inject, Post } from '@nestjs/common';
import type { Caller } from '../caller';
import { configSchemaOf } from '../config/config-schema';
import { WholeConfig } from '../config/whole-config';
import { ADMIN_API_OPTIONS, type AdminApiOptions } from '../options';
import { ConfigJsonBody } from './json-body';
import { Operation } from './operation';
import { Acting } from './query';

@Controller('v1/config')
export class ConfigController {
  private readonly config: WholeConfig;

  constructor(@Inject(ADMIN_API_OPTIONS) private readonly options: AdminApiOptions) {
    this.config = new WholeConfig(options);
  }

  @Get()
  @Operation({ summary: 'Exports the whole config, without its secrets', role: 'viewer', gives: 'ExportedConfig' })
  export(): Promise<ExportedConfig> {
    return this.config.export();
  }

  @Get('schema')
  @Operation({ summary: 'Gives the JSON Schema of a config file', role: 'viewer', gives: 'JsonSchema' })
  schema(): object {
    return configSchemaOf(this.options.connectors);
  }

  @Post('plan')
  @Operation({
    summary: 'Checks a config, and says what applying it would do',
    role: 'operator',
    takes: 'ConfigPlanBody',
    gives: 'Plan',
  })
  plan(@ConfigJsonBody() body: JsonObject, @Acting() caller: Caller): Promise<Plan> {
    return this.config.plan(body, caller);
  }

  @Post('apply')
  @Operation({ summary: 'Applies a config, all or nothing', role: 'operator', takes: 'ConfigApplyBody', gives: 'Plan' })
  apply(@ConfigJsonBody() body: JsonObject, @Acting() caller: Caller): Promise<Plan> {
    return this.config.apply(body, caller);
  }
}
