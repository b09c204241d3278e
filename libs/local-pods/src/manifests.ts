// The parts of Kubernetes' objects that are acted on here.

/** From a Secret's or ConfigMap's name to its keys and their text. */
export type Secrets = Readonly<Record<string, Readonly<Record<string, string>>>>;

export type ProbeKind = 'startup' | 'readiness' | 'liveness';

interface Probe {
  readonly httpGet: { readonly path: string; readonly port: string };
  readonly timeoutSeconds: number;
}

export interface Variable {
  readonly name: string;
  readonly value?: string;
  readonly valueFrom?: { readonly secretKeyRef: { name: string; key: string; optional?: boolean } };
}

interface Projection {
  readonly name: string;
  readonly items?: readonly { key: string; path: string }[];
}

export interface Volume {
  readonly name: string;
  readonly projected?: { readonly sources: readonly { secret?: Projection; configMap?: Projection }[] };
}

interface PodContainer extends Readonly<Record<`${ProbeKind}Probe`, Probe>> {
  readonly command?: readonly string[];
  readonly args?: readonly string[];
  readonly env: readonly Variable[];
  readonly ports: readonly { name: string; containerPort: number }[];
  readonly volumeMounts: readonly { name: string; mountPath: string }[];
  readonly lifecycle?: { readonly preStop: { exec: { command: string[] } } };
}

export interface PodTemplate {
  readonly metadata: { readonly labels: Readonly<Record<string, string>> };
  readonly spec: {
    readonly containers: readonly PodContainer[];
    readonly volumes: readonly Volume[];
    readonly terminationGracePeriodSeconds: number;
  };
}

export interface Manifest<Spec = unknown> {
  readonly kind: string;
  readonly metadata: { readonly name: string };
  readonly spec: Spec;
}

export type Deployment = Manifest<{
  readonly replicas: number;
  readonly minReadySeconds: number;
  readonly strategy: { readonly rollingUpdate?: { maxSurge: number; maxUnavailable: number } };
  readonly template: PodTemplate;
}>;

export type Service = Manifest<{
  readonly selector: Readonly<Record<string, string>>;
  readonly ports: readonly { targetPort: string }[];
}>;
