/** One entry of a problem document's `errors`. */
export interface ApiFault {
  readonly detail: string;
  readonly code: string;
  /** The field at fault, such as `topic.table`. */
  readonly path?: string;
  readonly fix: string;
}

/** Any failure of a call, but for its caller's own abort. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly code: string;
  readonly path?: string;
  readonly fix: string;

  constructor(
    /** `problem`: the API answered with a problem document. `unreachable`: no answer of the API's came in time. */
    readonly kind: 'problem' | 'unreachable',
    /** Null if nothing answered. */
    readonly status: number | null,
    first: ApiFault,
    readonly errors: readonly ApiFault[] = [first],
  ) {
    super(first.detail);
    this.code = first.code;
    this.path = first.path;
    this.fix = first.fix;
  }
}
