import { FULL_SIZE } from '@millrace/testing';
import type { Rig } from './rig';

type Register = Rig['test'];

const when =
  (runs: boolean, rig: Rig): Register =>
  (name, run) =>
    runs ? rig.test(name, run) : undefined;

/** For cases that only the long run has time for. */
export const whenLong = (rig: Rig) => when(FULL_SIZE, rig);

/** The long run plays every case on both routes, and the short one some on the direct route alone. */
export const playsAll = (rig: Rig) => FULL_SIZE || rig.route === 'direct';

export const directOrLong = (rig: Rig) => when(playsAll(rig), rig);
