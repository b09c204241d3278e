import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Exit } from '@millrace/local-servers';
import { ApiClient, type ApiReply } from '@millrace/testing';
import { render } from './helm';
import type { Image } from './image';
import type { Deployment, Manifest, Secrets, Service } from './manifests';
import { Pod } from './pod';

export interface ReleaseOptions {
  readonly values: object;
  /** The keys of the chart's Secret, beside a new token and secret key. */
  readonly servers: Readonly<Record<string, string>>;
  readonly otherSecrets?: Secrets;
  readonly onOutput?: (text: string) => void;
}

/** Sends each request to the next of the pods that a Service selects, and that are ready. */
class ServiceClient extends ApiClient {
  private requests = 0;

  constructor(
    private readonly service: Service,
    private readonly pods: readonly Pod[],
    token: string,
  ) {
    super(`http://${service.metadata.name}`, token);
  }

  override async request<Body>(method: string, path: string, body?: unknown): Promise<ApiReply<Body>> {
    const { selector, ports } = this.service.spec;
    const serving = this.pods.filter(
      ({ isServing, template }) =>
        isServing && Object.entries(selector).every(([label, value]) => template.metadata.labels[label] === value),
    );
    if (serving.length === 0) throw new Error('The Service has no ready pod.');
    const pod = serving[this.requests++ % serving.length];
    return new ApiClient(pod.urlOf(ports[0].targetPort), this.token).request(method, path, body);
  }
}

/** The chart's Deployments, running as local processes. */
export class Release {
  /** Those that have ended too. */
  readonly pods: Pod[] = [];
  readonly api: ApiClient;
  readonly secrets: Secrets;
  private readonly deployments: Deployment[];

  private constructor(
    private readonly image: Image,
    manifests: readonly Manifest[],
    private readonly options: ReleaseOptions,
  ) {
    const [token, key] = [randomBytes(32).toString('hex'), randomBytes(32).toString('hex')];
    this.secrets = {
      millrace: { 'admin-token': token, 'secret-key': key, ...options.servers },
      ...options.otherSecrets,
    };
    this.deployments = manifests.filter(({ kind }) => kind === 'Deployment') as Deployment[];
    const service = manifests.find(({ kind, metadata }) => kind === 'Service' && metadata.name === 'millrace');
    this.api = new ServiceClient(service as Service, this.pods, token);
  }

  static async install(image: Image, options: ReleaseOptions): Promise<Release> {
    const release = new Release(image, await render(options.values), options);
    try {
      for (const deployment of release.deployments)
        for (let replica = 0; replica < deployment.spec.replicas; replica++) release.addPod(deployment);
      await Promise.all(release.pods.map((pod) => pod.ready()));
      return release;
    } catch (error) {
      await release.stop();
      throw error;
    }
  }

  get running(): Pod[] {
    return this.pods.filter(({ process }) => process.running);
  }

  /** Replaces every pod, in all the Deployments at once, as an upgrade does. Gives how the old ones ended. */
  async restart(): Promise<Exit[]> {
    return (await Promise.all(this.deployments.map((deployment) => this.roll(deployment)))).flat();
  }

  async stop(): Promise<void> {
    await Promise.all(this.pods.map((pod) => pod.delete({ skipHook: true })));
  }

  private async roll(deployment: Deployment): Promise<Exit[]> {
    const { strategy, minReadySeconds, template } = deployment.spec;
    if (strategy.rollingUpdate?.maxSurge !== 1 || strategy.rollingUpdate.maxUnavailable !== 0)
      throw new Error(`Only a surge of one pod is played here, and not ${JSON.stringify(strategy)}.`);
    const exits: Promise<Exit>[] = [];
    for (const old of this.running.filter((pod) => pod.template === template)) {
      await this.addPod(deployment).ready();
      await delay(minReadySeconds * 1000);
      // The controller does not wait for a pod to end.
      exits.push(old.delete());
    }
    return Promise.all(exits);
  }

  private addPod({ spec }: Deployment): Pod {
    const pod = new Pod(this.image, spec.template, this.secrets, this.options.onOutput);
    this.pods.push(pod);
    return pod;
  }
}
