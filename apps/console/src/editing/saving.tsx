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

/** Of something that is saved already. */
export interface Edit extends Part {
  /** The body that the form began with. */
  readonly opened: JsonObject;
  /** The body that it would begin with now. */
  readonly reread: () => Promise<JsonObject>;
}

export interface Writing<Written = Part> {
  readonly run: (parts: readonly Written[]) => void;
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
export function useCreate(done: string, onDone: () => void): Writing & { readonly clearError: () => void } {
  const { mutate, isPending, error, reset } = useMutation({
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
  return { run: (parts) => mutate(parts, { onSuccess: onDone }), isPending, error, clearError: () => error && reset() };
}

const areSame = (a: JsonObject, b: JsonObject): boolean => JSON.stringify(a) === JSON.stringify(b);

/** A whole body is saved, so one that has grown old in its form would undo what was done meanwhile. */
async function refuseStale({ kind, name, opened, reread }: Edit): Promise<void> {
  if (areSame(opened, await reread())) return;
  const detail = `The ${kind} “${name}” has been changed since this page was opened, and saving would undo that.`;
  refuse(kind, detail, 'Reload the page, and make your change again.');
}

/** Saves edits, once the user has seen what they would do. */
export function useSave(onDone: () => void): Writing<Edit> & { readonly dialog: ReactNode } {
  const { mutate, isPending, error, data, reset } = useMutation({
    mutationFn: async (edits: readonly Edit[]) => {
      const parts = edits.filter(({ opened, body }) => !areSame(opened, body));
      await Promise.all(parts.map(refuseStale));
      const plan = parts.length > 0 ? await planOf(parts) : undefined;
      if (plan?.changes.length) return { parts, plan };
      toast('Nothing has changed.');
      return undefined;
    },
  });
  const dialog = data && (
    <PlanDialog
      plan={data.plan}
      onClose={reset}
      onConfirm={() =>
        carryOut(data.parts, data.plan)
          .then(() => announce('Saved.'))
          .then(onDone)
      }
    />
  );
  return { run: mutate, isPending, error, dialog };
}
