import type { FileFault } from '@millrace/config-file';

/** Every fault of the files. */
export class ImportRefusal extends Error {
  constructor(readonly faults: readonly FileFault[]) {
    super(faults[0].message);
  }
}
