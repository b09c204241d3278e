export { setSequences } from './set-sequences';
export { verifyListener } from './verify-listener';
