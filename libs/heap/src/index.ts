import { setFlagsFromString } from 'node:v8';

/**
 * Call it before an app's code is loaded. All that a start makes lives on, which V8 takes for a busy program: it would
 * grow the young generation to 32 MB or more, in a thread that may then have little to do.
 */
export function holdYoungGeneration(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}

/** From now on each thread's young generation grows with its work. */
export function releaseYoungGeneration(): void {
  setFlagsFromString('--semi-space-growth-factor=2');
}

/**
 * V8 lets garbage reach several times what is in use before it collects. This takes a third off a backlog's peak, for
 * under a tenth of its rate where a core is to spare. A cluster's apps would pay more of their rate for less.
 */
export function collectGarbageSooner(): void {
  setFlagsFromString('--heap-growing-percent=25');
}
