import { beforeAll, describe } from '@jest/globals';
import { findTool } from '@millrace/local-servers';
import { apiServerCases } from './deploy/api-server';
import { manifestCases } from './deploy/manifests';
import { refusalCases } from './deploy/refusals';

beforeAll(() => findTool('helm'), 20 * 60_000);

describe('the Helm chart:', () => {
  manifestCases();
  refusalCases();
});
describe("Kubernetes' own API server, at the restricted Pod Security level,", apiServerCases);
