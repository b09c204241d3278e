export { ConfigFiles } from './config-files';
export { exportJson, exportYaml } from './export-text';
export { type FileFault, fileFault, type Place, showPlace } from './file-fault';
export { loadSources, type Source } from './load-sources';
export { toYaml, variable, WithVariables } from './to-yaml';
export { escapeVariables } from './variables';
