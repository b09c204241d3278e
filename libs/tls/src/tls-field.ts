import { MillraceError } from '@millrace/contracts';
import { MAX_PEM_BYTES, tlsFaults, type TlsNames, type TlsOptions } from './tls-options';

export const TLS_FIELDS: TlsNames = (option) => `tls.${option}`;

const pem = (title: string, what: string): object => ({
  type: 'string',
  title,
  contentMediaType: 'application/x-pem-file',
  description: `${what}, as PEM text.`,
  maxLength: MAX_PEM_BYTES,
});

/** Of any connection's `tls`. */
export const TLS_SCHEMA = {
  type: 'object',
  description: 'The authority to trust, and a client certificate.',
  properties: {
    ca: pem('Certificate authority', "The server's certificate authority"),
    cert: pem('Client certificate', 'A client certificate, and any between it and its authority'),
    key: { ...pem('Private key', "The client certificate's private key"), 'x-secret': 'value' },
    passphrase: { type: 'string', description: 'Of an encrypted key.', maxLength: 1024, 'x-secret': 'value' },
  },
  additionalProperties: false,
};

export function requireSoundTls(options: TlsOptions = {}): void {
  const faults = tlsFaults(options, TLS_FIELDS);
  if (faults.length === 0) return;
  const message = faults.map(({ option, complaint }) => `${TLS_FIELDS(option)} ${complaint}.`).join(' ');
  throw new MillraceError('INVALID_CONFIG', message, {
    path: TLS_FIELDS(faults[0].option),
    fix: "Give each file's text, not its name. A stored key or passphrase is kept until you send null in its place.",
  });
}
