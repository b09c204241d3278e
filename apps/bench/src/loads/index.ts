import { farMix } from './far-mix';
import { hotKeys } from './hot-keys';
import { inserts } from './inserts';
import { latency } from './latency';
import type { Load } from './load';
import { mix } from './mix';

/** The inserts leave the rows that the mix needs. The far mix leaves a proxy in the way, so it is the last of its profile. */
export const LOADS: readonly Load[] = [hotKeys, inserts, mix, farMix, latency];
