export { compileCondition, compileFilter } from './filter';
export type * from './public-types';
export { parseExpression } from './syntax/parser';
export { testFilter } from './test-filter';
export { compileValue } from './value';
export { readTime } from './read-time';
export { EVENT_PARAMETER_NAMES } from './compile/names';
export { InvalidExpression, nearest } from './faults';
export * from './spelling';
