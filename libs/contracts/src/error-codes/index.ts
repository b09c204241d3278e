import { API_CODES } from './api';
import { CLI_CODES } from './cli';
import { CONFIG_FILE_CODES } from './config-files';
import { CONNECTOR_APP_CODES } from './connector-apps';
import { CONSOLE_CODES } from './console';
import { DOCUMENT_CODES } from './documents';
import { EXPRESSION_CODES } from './expression';
import { HTTP_CODES } from './http';
import { FEED_CODES } from './feeds';
import { JOB_CODES } from './jobs';
import { KAFKA_DESTINATION_CODES } from './kafka-destination';
import { LOCAL_SERVER_CODES } from './local-servers';
import { LOOKUP_CODES } from './lookups';
import { OPERATIONS_CODES } from './operations';
import { PUMP_CODES } from './pump';
import { SERVICE_CODES } from './service';

export type { ErrorAction } from './entry';

/** The code alone decides what happens after an error; its message never does. */
export const ERROR_CODES = {
  ...PUMP_CODES,
  ...FEED_CODES,
  ...EXPRESSION_CODES,
  ...DOCUMENT_CODES,
  ...LOOKUP_CODES,
  ...KAFKA_DESTINATION_CODES,
  ...API_CODES,
  ...CONSOLE_CODES,
  ...HTTP_CODES,
  ...JOB_CODES,
  ...SERVICE_CODES,
  ...CLI_CODES,
  ...CONFIG_FILE_CODES,
  ...OPERATIONS_CODES,
  ...CONNECTOR_APP_CODES,
  ...LOCAL_SERVER_CODES,
};

export type ErrorCode = keyof typeof ERROR_CODES;
