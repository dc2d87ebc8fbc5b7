import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';

export async function listen(onConnection?: (socket: Socket) => void) {
  const server = createServer(onConnection).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, port: (server.address() as AddressInfo).port };
}

export async function freePort(): Promise<number> {
  const { server, port } = await listen();
  await once(server.close(), 'close');
  return port;
}
