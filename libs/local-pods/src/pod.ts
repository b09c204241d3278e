import { setTimeout as delay } from 'node:timers/promises';
import type { Exit, OwnedProcess } from '@millrace/local-servers';
import { Container, type ContainerSpec } from './container';
import type { Image } from './image';
import type { PodTemplate, ProbeKind, Secrets, Variable, Volume } from './manifests';

const PROBE_INTERVAL_MS = 200;
const START_TIMEOUT_MS = 5 * 60_000;

function keyOf(secrets: Secrets, name: string, key: string): string {
  const text = secrets[name]?.[key];
  if (text === undefined) throw new Error(`There is no ${key} in ${name}, so the pod would never start.`);
  return text;
}

function environmentOf(variables: readonly Variable[], secrets: Secrets): Record<string, string> {
  const env: Record<string, string> = {};
  for (const { name, value = '', valueFrom } of variables) {
    const ref = valueFrom?.secretKeyRef;
    if (!ref) env[name] = value.replace(/\$\((\w+)\)/g, (asTyped, earlier: string) => env[earlier] ?? asTyped);
    else if (!ref.optional || secrets[ref.name]?.[ref.key]) env[name] = keyOf(secrets, ref.name, ref.key);
  }
  return env;
}

function filesOf(volume: Volume | undefined, secrets: Secrets): Record<string, string> {
  const sources = volume?.projected?.sources.flatMap(({ secret, configMap }) => secret ?? configMap ?? []) ?? [];
  return Object.fromEntries(
    sources.flatMap(({ name, items = Object.keys(secrets[name]).map((key) => ({ key, path: key })) }) =>
      items.map(({ key, path }) => [path, keyOf(secrets, name, key)]),
    ),
  );
}

/** What a kubelet would ask its container runtime for. */
export function containerOf({ metadata, spec }: PodTemplate, secrets: Secrets): ContainerSpec {
  const [{ command, args, env, volumeMounts }] = spec.containers;
  const volumes = volumeMounts.map(({ name, mountPath }) => {
    const volume = spec.volumes.find((one) => one.name === name);
    return [mountPath, filesOf(volume, secrets)] as const;
  });
  const name = metadata.labels['app.kubernetes.io/component'];
  return { name, command, args, env: environmentOf(env, secrets), volumes: Object.fromEntries(volumes) };
}

/** Started, probed and ended as a kubelet would. */
export class Pod {
  readonly name: string;
  readonly container: Container;
  readonly process: OwnedProcess;
  /** Whether a Service sends it requests. */
  isServing = false;
  private readonly stop: (graceMs: number) => Promise<Exit>;

  constructor(
    image: Image,
    readonly template: PodTemplate,
    secrets: Secrets,
    onOutput?: (text: string) => void,
  ) {
    const spec = containerOf(template, secrets);
    this.name = spec.name;
    this.container = new Container(image, { ...spec, onOutput });
    ({ process: this.process, stop: this.stop } = this.container.start());
  }

  urlOf(portName: string): string {
    const port = this.template.spec.containers[0].ports.find(({ name }) => name === portName);
    return `http://${this.container.address}:${port?.containerPort}`;
  }

  /** Fails unless the probe passes. */
  async probe(kind: ProbeKind): Promise<void> {
    const { httpGet, timeoutSeconds } = this.template.spec.containers[0][`${kind}Probe`];
    const signal = AbortSignal.timeout(timeoutSeconds * 1000);
    const reply = await fetch(this.urlOf(httpGet.port) + httpGet.path, { signal });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`The ${kind} probe of ${this.name} got ${reply.status}: ${text}`);
  }

  /** Probes more often than a kubelet, so a rollout goes on sooner than it would in a cluster. */
  async ready(): Promise<void> {
    for (const kind of ['startup', 'readiness'] as const)
      await this.process.ready(() => delay(PROBE_INTERVAL_MS).then(() => this.probe(kind)), START_TIMEOUT_MS);
    this.isServing = true;
  }

  async delete({ skipHook = false } = {}): Promise<Exit> {
    const { containers, terminationGracePeriodSeconds } = this.template.spec;
    const deadline = Date.now() + terminationGracePeriodSeconds * 1000;
    this.isServing = false;
    const hook = containers[0].lifecycle?.preStop.exec.command;
    if (hook && !skipHook) await this.container.exec(hook);
    return this.stop(deadline - Date.now());
  }
}
