/**
 * - `retry`: close, back off, reopen from the cursor.
 * - `disable`: the config cannot work. The listener is disabled and keeps its position.
 * - `operator`: the listener stops with `active: false` until someone decides.
 * - `dead-letter`: one row is at fault, and is set aside.
 * - `reset`: changes were lost, and `autoOffsetReset` decides.
 * - `refuse`: a request or a start is turned down; no pump is involved.
 */
export type ErrorAction = 'retry' | 'disable' | 'operator' | 'dead-letter' | 'reset' | 'refuse';

/** An error has a message of its own, and may have a more exact fix. The `cause` is for the manual. */
export type ErrorTable = Record<string, { readonly cause: string; readonly action: ErrorAction; readonly fix: string }>;
