export interface ImportFault {
  /** Such as `shop.json:12`. */
  readonly where: string;
  readonly message: string;
  readonly fix: string;
}

/** Every fault of the files. None quotes a value, which may be a secret. */
export class ImportRefusal extends Error {
  constructor(readonly faults: readonly ImportFault[]) {
    super(faults[0].message);
  }
}
