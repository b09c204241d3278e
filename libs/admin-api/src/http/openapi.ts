import type { Connectors } from '@millrace/contracts';
import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { AdminApiModule } from '../admin-api.module';
import { ConfigApplyBody, ConfigPlanBody } from '../config/config-request';
import { OPTIONAL_BODIES } from '../input/action-bodies';
import { FilterTestBody, HeartbeatBody, ListenerBody, SyncBody, TokenBody, TopicBody } from '../input/bodies';
import { type Schema, withSecretRefs } from '../input/connector-schema';
import { CONSOLE_BODIES } from '../input/console-bodies';
import { ANSWER_SCHEMAS } from './answer-schemas';
import { CONFIG_SCHEMAS } from './config-schemas';
import { CONSOLE_SCHEMAS } from './console-schemas';

const DESCRIPTION =
  'Connections, topics, syncs, listeners, jobs and tokens. Beyond what these schemas show, enumerated values and the keys of a ' +
  "connector's config are read in any letter case, numbers and booleans may be quoted, and read-only fields are ignored.";

export function describeApi(app: INestApplication, connectors: Connectors): OpenAPIObject {
  const config = new DocumentBuilder()
    .setOpenAPIVersion('3.1.0')
    .setTitle('Millrace')
    .setDescription(DESCRIPTION)
    .setVersion('1')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: undefined })
    .addSecurityRequirements('bearer')
    .build();
  const document = SwaggerModule.createDocument(app, config, {
    include: [AdminApiModule],
    extraModels: [
      SyncBody,
      ListenerBody,
      HeartbeatBody,
      FilterTestBody,
      TopicBody,
      TokenBody,
      ConfigPlanBody,
      ConfigApplyBody,
      ...OPTIONAL_BODIES,
      ...CONSOLE_BODIES,
    ],
  });
  Object.assign(
    document.components?.schemas ?? {},
    connectorSchemas(connectors),
    ANSWER_SCHEMAS,
    CONFIG_SCHEMAS,
    CONSOLE_SCHEMAS,
  );
  return document;
}

function connectorSchemas({ connections, sources, destinations }: Connectors): object {
  const connection = { type: 'string', description: 'The name of a connection.' };
  const name = { type: 'string', readOnly: true };
  const named = { title: 'By name', type: 'object', properties: { connection }, required: ['connection'] };
  return {
    ConnectionBody: {
      anyOf: connections.map(({ type, schema }) => extend(type, schema, { type: { const: type } }, { name })),
    },
    ConnectionAttributes: {
      anyOf: [named, ...connections.map(({ type, schema }) => extend(type, schema, {}, { type: { const: type } }))],
    },
    ListenerTopic: { anyOf: sources.map(({ type, schema }) => extend(type, schema, {})) },
    Destination: {
      anyOf: destinations.map(({ type, schema }) => extend(type, schema, { type: { const: type }, connection })),
    },
    SampleRow: { type: 'object', description: 'Values by column.' },
    MergePatch: { type: 'object', description: 'A JSON merge patch (RFC 7396) of the body that PUT takes.' },
  };
}

function extend(title: string, schema: Schema, required: object, optional: object = {}): object {
  const open = withSecretRefs(schema);
  return {
    ...open,
    title,
    properties: { ...required, ...open.properties, ...optional },
    required: [...Object.keys(required), ...(open.required ?? [])],
  };
}
