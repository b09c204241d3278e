export { toYaml, variable, WithVariables } from './to-yaml';
