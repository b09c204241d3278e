import type { CopyProgress, Json, JsonObject, Problem } from '@millrace/contracts';

export type BackfillBody = { readonly tables?: readonly string[]; readonly keys?: readonly Json[] };
export type VerifyBody = { readonly tables?: readonly string[]; readonly repair?: boolean };

export type Verdict = 'missing' | 'extra' | 'different' | 'unsettled';
export type SampleKey = { readonly table: string; readonly key: Readonly<Record<string, string>> };

export type Differences = Readonly<Record<Verdict, number>> & {
  /** Null for a viewer. */
  readonly samples: Readonly<Record<Verdict, readonly SampleKey[]>> | null;
};

export type LeftOutColumn = { readonly column: string; readonly why: string };

type Comparison = Differences & {
  readonly rows: number;
  readonly repair?: { readonly mended: number; readonly remaining: Differences; readonly why: readonly string[] };
};

export type VerifyResult = Comparison & {
  readonly equal: boolean;
  readonly tables: readonly (Comparison & {
    readonly table: string;
    readonly destination: string;
    readonly method: string;
    readonly leftOut: readonly LeftOutColumn[];
    /** The kinds of difference that the sync's rules allow, each with the rule. */
    readonly notChecked: Readonly<Partial<Record<Verdict, string>>>;
  })[];
  readonly skipped: readonly { readonly table: string; readonly why: string }[];
  readonly failed: readonly ({ readonly table: string } & Problem)[];
};

export type ReplayTally = {
  readonly letters: number;
  readonly replayed: number;
  readonly filteredOut: number;
  readonly failedAgain: number;
  readonly heldBack: readonly string[];
};

type Work = {
  backfill: {
    progress: Omit<CopyProgress, 'state'>;
    result: { readonly rows?: number; readonly heldBack: readonly string[] };
  };
  verify: {
    progress: {
      readonly step: string;
      readonly tables: number;
      readonly tablesDone?: number;
      readonly rows?: number;
      readonly estimatedRows?: number | null;
    };
    result: VerifyResult;
  };
  replay: { progress: ReplayTally; result: ReplayTally };
};

export type Job<Kind extends keyof Work = keyof Work> = {
  [Each in Kind]: {
    readonly id: string;
    readonly kind: Each;
    readonly listener: string;
    readonly request: JsonObject;
    readonly state: 'Running' | 'Succeeded' | 'Failed';
    /** What it waits for, or why it failed and how to mend that. */
    readonly message: string | null;
    readonly code: string | null;
    /** The error in `message`, with its cause and its fix apart. */
    readonly problem: Problem | null;
    readonly progress: Work[Each]['progress'] | null;
    readonly result: Work[Each]['result'] | null;
    readonly by: string;
    readonly createdAt: string;
    readonly endedAt: string | null;
  };
}[Kind];
