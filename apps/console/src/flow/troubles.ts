export { hasFailed, troublesOf, waitsForOperator, type Trouble } from '@millrace/api-client';
