import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export type RequestMatcher = (request: Buffer) => boolean;

export interface TcpProxy {
  readonly port: number;
  /** The target's URL or `host:port`, leading through the proxy. */
  readonly url: string;
  /** Passes nothing on, not even a close, like a network that drops every packet. New connections hang too. */
  freeze(): void;
  /** Breaks every connection, and each new one. */
  cut(): void;
  /** Passes everything on so much later, in each direction. */
  delay(milliseconds: number): void;
  /** Lets the next request that matches through, and breaks its connection in place of the answer. Resolves then. */
  loseAnswer(matches: RequestMatcher): Promise<void>;
  /** A connection that has been sent so many bytes by the target never gets any more. */
  limitAnswers(bytes: number): void;
  /** Ends any of these, delivering what was held. */
  resume(): void;
  close(): Promise<void>;
}

const PRODUCE = 0;

/** A write to a Kafka topic whose name holds `topic`. A request begins with its length and its kind, and comes in one piece. */
export const writesToTopic =
  (topic: string): RequestMatcher =>
  (request) =>
    request.length > 6 && request.readInt16BE(4) === PRODUCE && request.includes(topic);

/** Runs each act after its delay, and never before an earlier one. */
function delayLine(): (delayMs: number, act: () => unknown) => void {
  let [line, waiting] = [Promise.resolve(), 0];
  return (delayMs, act) => {
    if (delayMs === 0 && waiting === 0) return void act();
    waiting++;
    line = Promise.all([line, sleep(delayMs)]).then(() => {
      waiting--;
      act();
    });
  };
}

/** A loopback proxy to `target`, which is a URL with a port, or `host:port`. */
export async function startProxy(target: string): Promise<TcpProxy> {
  const isUrl = target.includes('://');
  const address = new URL(isUrl ? target : `tcp://${target}`);
  const sockets = new Set<Socket>();
  const heldCloses: Socket[] = [];
  let state: 'open' | 'frozen' | 'cut' = 'open';
  let delayMs = 0;
  let answerBytes = Infinity;
  let losing: { matches: RequestMatcher; onLost: () => void } | undefined;

  function forward(from: Socket, to: Socket): void {
    const inTurn = delayLine();
    sockets.add(from);
    from.on('data', (chunk) => inTurn(delayMs, () => to.destroyed || to.write(chunk) || from.pause()));
    to.on('drain', () => state === 'open' && from.resume());
    from.on('error', () => undefined);
    from.on('close', () => {
      sockets.delete(from);
      inTurn(delayMs, () => (state === 'frozen' ? heldCloses.push(to) : finish(to)));
    });
    if (state === 'frozen') from.pause();
  }

  const finish = (socket: Socket): void => void socket.resume().end(() => socket.destroy());

  function cut(): void {
    state = 'cut';
    for (const socket of sockets) socket.destroy();
  }

  const server = createServer({ noDelay: true }, (client) => {
    if (state === 'cut') return void client.resetAndDestroy();
    const upstream = connect({ host: address.hostname, port: Number(address.port), noDelay: true });
    forward(client, upstream);
    forward(upstream, client);
    upstream.on('data', () => upstream.bytesRead > answerBytes && upstream.removeAllListeners('data'));
    client.on('data', (request) => {
      if (!losing?.matches(request)) return;
      const { onLost } = losing;
      losing = undefined;
      upstream.prependOnceListener('data', () => {
        client.destroy();
        onLost();
      });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const host = `127.0.0.1:${port}`;

  return {
    port,
    url: isUrl ? Object.assign(new URL(target), { host }).href : host,
    freeze() {
      state = 'frozen';
      for (const socket of sockets) socket.pause();
    },
    cut,
    delay: (milliseconds) => void (delayMs = milliseconds),
    loseAnswer: (matches) => new Promise((onLost) => (losing = { matches, onLost })),
    limitAnswers: (bytes) => void (answerBytes = bytes),
    resume() {
      [state, delayMs, losing, answerBytes] = ['open', 0, undefined, Infinity];
      for (const socket of sockets) socket.resume();
      heldCloses.splice(0).forEach(finish);
    },
    async close() {
      cut();
      await once(server.close(), 'close');
    },
  };
}
