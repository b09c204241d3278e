import type { ErrorCode } from './index';

const UNREACHABLE = [
  'DATABASE_UNREACHABLE',
  'CONNECTOR_APP_DOWN',
  'SOURCE_UNAVAILABLE',
  'KAFKA_UNAVAILABLE',
  'SCHEMA_REGISTRY_UNAVAILABLE',
  'HTTP_UNREACHABLE',
  'HTTP_UNAVAILABLE',
] as const;

/** What some codes have in common, beyond their action. */
const TRAITS = {
  /** It says nothing against a config, and trying again may be enough. */
  outage: [...UNREACHABLE, 'DATABASE_ERROR', 'CONNECTOR_FAILED'],
  /** A job waits it out, however long it lasts. */
  suspendsJobs: [...UNREACHABLE, 'STORE_UNAVAILABLE', 'SECRET_KEY_ROTATED', 'LEASE_LOST'],
  /** It passes on another program's words, and a trigger's error, for one, may quote a row. */
  passedOn: [
    'DATABASE_ERROR',
    'SOURCE_UNAVAILABLE',
    'PARENT_ROW_MISSING',
    'LANES_COLLIDE',
    'CONNECTOR_FAILED',
    'EVENT_LOOP_FAILED',
    'UNEXPECTED',
  ],
  /** One change waits for another writer, which may in turn be waiting for the changes before it. */
  waitsForOthers: ['PARENT_ROW_MISSING', 'LANES_COLLIDE', 'ROW_LOCKED'],
  /** It shows only at a write, so a pump that has merely opened may still have it. */
  showsAtWrite: ['DESTINATION_MISMATCH', 'PARENT_ROW_MISSING', 'LANES_COLLIDE'],
} satisfies Record<string, readonly ErrorCode[]>;

export function hasTrait(code: ErrorCode | undefined, trait: keyof typeof TRAITS): boolean {
  return TRAITS[trait].some((listed) => listed === code);
}
