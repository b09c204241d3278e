import { applyConfig, type Config, type JsonObject, type Plan, planConfig } from '@millrace/api-client';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { announce } from '../api/queries';
import { toast } from '../ui/toast';
import { type PathStarts, refuse, withPaths } from './fault-paths';
import { PlanDialog } from './plan-dialog';

/** One thing to save. */
export interface Part {
  readonly kind: 'connection' | 'sync' | 'listener';
  readonly name: string;
  readonly body: JsonObject;
  /** What the paths of its fields begin with, in the form. Default: its kind. */
  readonly path?: string;
}

export interface Writing {
  readonly run: (parts: readonly Part[]) => void;
  readonly isPending: boolean;
  readonly error: Error | null;
}

function configOf(parts: readonly Part[]): Config {
  const config: Record<string, Record<string, JsonObject>> = {};
  for (const { kind, name, body } of parts) config[`${kind}s`] = { ...config[`${kind}s`], [name]: body };
  return config;
}

export const startsOf = (parts: readonly Part[]): PathStarts =>
  Object.fromEntries(parts.map(({ kind, name, path }) => [`${kind}s.${name}`, path ?? kind]));

const planOf = (parts: readonly Part[]): Promise<Plan> =>
  withPaths(planConfig(api, { config: configOf(parts) }), startsOf(parts));

/** All are saved or none, and only as the plan said. */
const carryOut = (parts: readonly Part[], { fingerprint }: Plan): Promise<Plan> =>
  withPaths(applyConfig(api, { config: configOf(parts), fingerprint }), startsOf(parts));

/** Saves new things, and never replaces one that has the same name. */
export function useCreate(done: string, onDone: () => void): Writing & { readonly askedAt: number } {
  const {
    mutate,
    isPending,
    error,
    submittedAt: askedAt,
  } = useMutation({
    mutationFn: async (parts: readonly Part[]) => {
      const plan = await planOf(parts);
      const isNew = ({ kind, name }: Part): boolean =>
        plan.changes.some((change) => change.resource === kind && change.name === name && change.action === 'create');
      const taken = parts.findLast((part) => !isNew(part));
      if (taken)
        refuse(
          `${taken.path ?? taken.kind}.name`,
          `There is already a ${taken.kind} named “${taken.name}”.`,
          'Choose another name.',
        );
      await carryOut(parts, plan);
      await announce(done);
    },
  });
  return { run: (parts) => mutate(parts, { onSuccess: onDone }), isPending, error, askedAt };
}

/** Saves edits, once the user has seen what they would do. */
export function useSave(onDone: () => void): Writing & { readonly dialog: ReactNode } {
  const {
    mutate,
    isPending,
    error,
    data: plan,
    variables: parts,
    reset,
  } = useMutation({
    mutationFn: planOf,
    onSuccess: ({ changes }) => changes.length === 0 && toast('Nothing has changed.'),
  });
  const dialog = plan && plan.changes.length > 0 && (
    <PlanDialog
      plan={plan}
      onClose={reset}
      onConfirm={() =>
        carryOut(parts, plan)
          .then(() => announce('Saved.'))
          .then(onDone)
      }
    />
  );
  return { run: mutate, isPending, error, dialog };
}
