import {
  MAX_NAME_BYTES,
  MillraceError,
  type ConnectionAttributes,
  type Footprint,
  type LogTerms,
} from '@millrace/contracts';
import { quoteNames } from '@millrace/postgres-client';
import { logAttributesOf } from '../connection/schema';

export interface LogSettings {
  readonly slot: string;
  readonly publication: string;
  /** False where the publication is a DBA's. */
  readonly manages: boolean;
  /** Where keyless tables go. A DBA's publication serves for them too. */
  readonly insertsPublication: string;
}

/** Whether the connection names another reader's slot, to go on from where that one stopped. */
export function isAdopting(connection: ConnectionAttributes): boolean {
  return logAttributesOf(connection).slot?.adopt === true;
}

/** Of our publications, where a user has named none. */
export const ownNamesOf = (resourceName: string): string[] => [resourceName, `${resourceName}_ins`];

export function logSettingsOf({ connection, resourceName }: Footprint): LogSettings {
  const { publication: { name: publication = resourceName, manage } = {}, slot } = logAttributesOf(connection);
  // What an adopted slot holds can only be read through a publication that is older than it.
  const manages = manage ?? !isAdopting(connection);
  const insertsPublication = manages ? ownNamesOf(resourceName)[1] : publication;
  return { slot: slot?.name ?? resourceName, publication, manages, insertsPublication };
}

export function publicationNamesOf(footprint: Footprint): string[] {
  const { publication, insertsPublication } = logSettingsOf(footprint);
  return [...new Set([publication, insertsPublication])];
}

export function pluginOptionsOf(footprint: Footprint): Record<string, string> {
  return { proto_version: '1', publication_names: quoteNames(publicationNamesOf(footprint)), messages: 'true' };
}

export function logTermsOf(connection: ConnectionAttributes): LogTerms {
  const { slot, publication, manages } = logSettingsOf({ connection, resourceName: '' });
  const { changeRetentionHours, maxRetainedWalBytes } = logAttributesOf(connection);
  return {
    exclusive: [slot && `the slot ${slot}`, manages && publication && `the publication ${publication}`].filter(
      (named): named is string => Boolean(named),
    ),
    adopts: isAdopting(connection),
    changeRetentionHours,
    maxRetainedBytes: maxRetainedWalBytes,
    rest: publication,
  };
}

/** Throws for what the schema cannot see. */
export function requireSoundLogSettings(connection: ConnectionAttributes): void {
  const { publication: { name = '', manage } = {} } = logAttributesOf(connection);
  if (Buffer.byteLength(name) > MAX_NAME_BYTES) {
    throw new MillraceError('INVALID_CONFIG', `publication.name is longer than ${MAX_NAME_BYTES} bytes.`, {
      path: 'publication.name',
      fix: 'Give the name as pg_publication shows it.',
    });
  }
  if (isAdopting(connection) && (!name || manage)) {
    throw new MillraceError(
      'INVALID_CONFIG',
      'An adopted slot can only be read through a publication that is older than it.',
      {
        path: 'publication',
        fix: 'Name the one that its last reader used: "publication": {"name": ..., "manage": false}.',
      },
    );
  }
}
