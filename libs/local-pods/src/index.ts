export { Container } from './container';
export { CHART, helm, render } from './helm';
export { Image } from './image';
export { startKubeApiServer, type KubeApiServer } from './kube-apiserver';
export type { Manifest } from './manifests';
export { containerOf, Pod } from './pod';
export { Release } from './release';
export { run } from './run';
