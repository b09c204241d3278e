import type { Me, Session, SignInCode } from '@millrace/api-client';
import type { JsonObject } from '@millrace/contracts';
import { Controller, Delete, Get, Inject, Post } from '@nestjs/common';
import type { Caller } from '../caller';
import { SignInBody } from '../input/console-bodies';
import { readAll } from '../input/envelope';
import { ADMIN_API_OPTIONS, type AdminApiOptions } from '../options';
import { readVersion } from '../package-files';
import { Sessions } from '../resources/sessions';
import { JsonBody } from './json-body';
import { Operation } from './operation';
import { Acting } from './query';
import { Calling } from './role.guard';

@Controller('v1')
export class SessionsController {
  constructor(
    private readonly sessions: Sessions,
    @Inject(ADMIN_API_OPTIONS) private readonly options: AdminApiOptions,
  ) {}

  @Get('me')
  @Operation({ summary: 'Says who the caller is, and what it is calling', role: 'viewer', gives: 'Me' })
  async me(@Calling() { name, role }: Caller): Promise<Me> {
    return { name, role, topology: this.options.topology, version: await readVersion() };
  }

  @Post('sign-in-codes')
  @Operation({
    summary: 'Makes a code that signs a browser in as the caller, once',
    role: 'viewer',
    gives: 'SignInCode',
  })
  createCode(@Acting() caller: Caller): Promise<SignInCode> {
    return this.sessions.createCode(caller);
  }

  @Post('session')
  @Operation({ summary: 'Exchanges a sign-in code for a session', role: null, takes: 'SignInBody', gives: 'Session' })
  signIn(@JsonBody() body: JsonObject): Promise<Session> {
    return this.sessions.exchange(readAll(SignInBody, body).code);
  }

  @Delete('session')
  @Operation({ summary: "Ends the caller's session", role: 'viewer' })
  signOut(@Acting() caller: Caller): Promise<void> {
    return this.sessions.end(caller);
  }
}
