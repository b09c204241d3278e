/**
 * Like a WeakMap, but each value is hidden in its key. A WeakMap's values outlive the young generation's collections,
 * and with them every row of a frame.
 */
export class Attachment<Owner extends object, Value> {
  private readonly name = Symbol();

  get(owner: Owner | undefined): Value | undefined {
    return (owner as Record<symbol, Value> | undefined)?.[this.name];
  }

  set(owner: Owner, value: Value): Value {
    Object.defineProperty(owner, this.name, { value });
    return value;
  }
}
