import { addressOfType, findRegistered, type PumpKind, type PumpSpec, type RegisteredType } from '@millrace/contracts';

/** A process, as far as that decides which pumps are its own. */
export interface Host {
  readonly accepts: readonly PumpKind[];
  /** The addresses of the connector apps' types whose code it has. */
  readonly appTypes?: readonly string[];
  /** Set in a connector app, which leaves all other pumps to the core apps. */
  readonly isConnectorApp?: boolean;
}

/** `custody`: it lacks the code to run the pump, and looks after what that has made. */
export type Claim = 'work' | 'custody' | null;

/** The registered types whose code a pump runs. */
function appTypesOf(spec: PumpSpec, registered: readonly RegisteredType[] | undefined): RegisteredType[] {
  if (spec.kind === 'capture') return [];
  return [
    spec.kind !== 'deliver' && findRegistered(registered, 'source', spec.listener.sourceType),
    spec.kind !== 'listen' && findRegistered(registered, 'destination', spec.sync.destinationType),
  ].filter((type) => !!type);
}

export function claimOn(
  spec: PumpSpec,
  isOrphan: boolean,
  { accepts, appTypes = [], isConnectorApp = false }: Host,
  registered: readonly RegisteredType[] | undefined,
): Claim {
  const needed = appTypesOf(spec, registered);
  if (needed.every((type) => appTypes.includes(addressOfType(type))))
    return accepts.includes(spec.kind) && (needed.length > 0 || !isConnectorApp) ? 'work' : null;
  if (isConnectorApp || !accepts.includes('direct')) return null;
  // A slot must not fill its server's disk, or outlive its listener, because a destination's app is away.
  const hasUnguardedSlot =
    spec.kind === 'direct' && needed.every(({ kind, running }) => kind === 'destination' && !running);
  return isOrphan || hasUnguardedSlot ? 'custody' : null;
}
