export { ConfigFiles } from './config-files';
export { exportJson, exportYaml } from './export-text';
export { type FileFault, showPlace } from './file-fault';
export { toYaml, variable, WithVariables } from './to-yaml';
