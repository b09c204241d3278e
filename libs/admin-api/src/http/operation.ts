import type { Role } from '@millrace/contracts';
import { applyDecorators, HttpCode } from '@nestjs/common';
import { ApiBody, ApiOperation, ApiQuery, ApiResponse } from '@nestjs/swagger';
import { OPTIONAL_BODIES } from '../input/action-bodies';
import { PageQuery, WriteQuery } from './query';
import { NeedsRole } from './role.guard';

export function ref(schema: string): { $ref: string } {
  return { $ref: `#/components/schemas/${schema}` };
}

interface OperationDescription {
  readonly summary: string;
  /** The least that may call it. Null for the one route that `requireToken` lets by. */
  readonly role: Role | null;
  /** The schema of the body. */
  readonly takes?: string;
  /** The schema of the answer. Without one the answer is 204. */
  readonly gives?: string;
  readonly dryRun?: boolean;
  /** It starts a job, and answers 202. */
  readonly later?: boolean;
}

/** Sets a route's status and role, and describes it in the OpenAPI document. */
export function Operation({ summary, role, takes, gives, dryRun, later }: OperationDescription): MethodDecorator {
  const status = later ? 202 : gives ? 200 : 204;
  return applyDecorators(
    HttpCode(status),
    NeedsRole(role ?? 'viewer'),
    ApiOperation(role ? { summary, description: `Needs the role ${role}.` } : { summary, security: [] }),
    ApiResponse({ status, description: later ? 'Started.' : 'Done.', schema: gives ? ref(gives) : undefined }),
    ApiResponse({
      status: 'default',
      description: 'What went wrong, and how to mend it.',
      content: { 'application/problem+json': { schema: ref('Problem') } },
    }),
    ...(takes ? [ApiBody({ schema: ref(takes), required: !OPTIONAL_BODIES.some(({ name }) => name === takes) })] : []),
    ...(dryRun ? [ApiQuery({ type: WriteQuery })] : []),
  );
}

export function ListOperation(summary: string, item: string, role: Role): MethodDecorator {
  return applyDecorators(Operation({ summary, role, gives: `${item}Page` }), ApiQuery({ type: PageQuery }));
}

export function JobOperation(summary: string, takes?: string): MethodDecorator {
  return Operation({ summary, role: 'operator', takes, gives: 'Job', later: true });
}
