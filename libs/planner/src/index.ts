export { bytesBehind } from './behind';
export * from './describe-listener';
export * from './hosting';
export * from './plan';
export * from './share';
export { resumableUntil } from './resumable-until';
export { warningsOf } from './warnings';
