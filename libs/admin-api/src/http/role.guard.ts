import type { Role } from '@millrace/contracts';
import { type CanActivate, createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Response } from 'express';
import { type Caller, requireRole } from '../caller';

export const NeedsRole = Reflector.createDecorator<Role>();

/** Undefined outside /v1, where no token is asked for. */
export function callerOf(context: ExecutionContext): Caller | undefined {
  return context.switchToHttp().getResponse<Response>().locals.caller as Caller | undefined;
}

export const Calling = createParamDecorator((_: unknown, context: ExecutionContext) => callerOf(context));

/** A route under /v1 that names no role is for admins alone. */
export class RoleGuard implements CanActivate {
  private readonly reflector = new Reflector();

  canActivate(context: ExecutionContext): boolean {
    const caller = callerOf(context);
    if (caller) requireRole(caller, this.reflector.get(NeedsRole, context.getHandler()) ?? 'admin', 'This request');
    return true;
  }
}
