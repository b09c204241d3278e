// How a connector's config is read, for programs that have no API. It loads neither Nest nor the store.
export { readConnectorConfig, respell, validate } from './connector-schema';
export { Faults, problemUnder } from './faults';
export { findType } from './references';
export { readSelection } from './shaping-input';
export { readChoice } from './spelling';
