import { PASSWORD_SCHEMA } from '@millrace/contracts';
import { defineConnection } from '@millrace/connector-kit';
import { TLS_SCHEMA, requireSoundTls } from '@millrace/tls';
import { checkConnection } from './checks';
import { Client, type MongoAttributes } from './client';

export const mongodbConnection = defineConnection<MongoAttributes>({
  type: 'mongodb',
  schema: {
    type: 'object',
    properties: {
      url: {
        type: 'string',
        description: 'mongodb://user:password@host:27017/?authSource=admin, or mongodb+srv://',
        maxLength: 4096,
        examples: ['mongodb://app:secret@localhost:27017/?authSource=admin'],
        'x-secret': 'url',
        'x-aliases': ['connectionString'],
      },
      password: PASSWORD_SCHEMA,
      tls: TLS_SCHEMA,
    },
    required: ['url'],
    additionalProperties: false,
  },
  validate(attributes) {
    requireSoundTls(attributes.tls);
    // Making a client has the driver check the URL, and opens nothing.
    new Client(attributes);
  },
  check: checkConnection,
});
