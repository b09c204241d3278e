// For an editor in a browser: nothing here needs Node.
export { Fault } from './faults';
export { bracketed, Tokens, type Token } from './syntax/tokens';
