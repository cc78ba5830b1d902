import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { failed } from '../errors.js';
import { basicAuthorization, type Login } from './http.js';

export interface Endpoint {
  host: string;
  port: number;
}

export interface Proxy extends Endpoint, Login {
  kind: 'HTTP' | 'SOCKS5';
}

/** A connection to a server, through the proxy if that has a host. The signal closes it. */
export async function openSocket(
  server: Endpoint,
  proxy: Proxy,
  signal: AbortSignal,
): Promise<net.Socket> {
  const { host, port } = proxy.host === '' ? server : proxy;
  const socket = net.connect({ host, port, signal, noDelay: true });
  try {
    await once(socket, 'connect');
    if (proxy.host === '') return socket;
    await (proxy.kind === 'HTTP' ? tunnelByHttp : tunnelBySocks)(socket, server, proxy);
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

async function tunnelByHttp(socket: net.Socket, server: Endpoint, proxy: Proxy): Promise<void> {
  const target = `${server.host}:${server.port}`;
  const login = proxy.user === '' ? {} : { 'Proxy-Authorization': basicAuthorization(proxy) };
  const request = http.request({
    method: 'CONNECT',
    path: target,
    headers: { Host: target, ...login },
    createConnection: () => socket,
  });
  const answer = await once(request.end(), 'connect');
  const [{ statusCode }, , early] = answer as [http.IncomingMessage, net.Socket, Buffer];
  if (statusCode !== 200) throw failed(`the proxy answered with status ${statusCode}`);
  socket.unshift(early);
}

async function tunnelBySocks(socket: net.Socket, server: Endpoint, proxy: Proxy): Promise<void> {
  const { SocksClient } = await import('socks');
  const { host, port, user: userId, password } = proxy;
  await SocksClient.createConnection({
    command: 'connect',
    destination: server,
    proxy: { type: 5, host, port, userId, password },
    existing_socket: socket,
  });
}
