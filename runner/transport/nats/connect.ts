import { connect, jwtAuthenticator, type ConnectionOptions, type NatsConnection } from 'nats';
import { failed, messageOf } from '../../errors.js';

/** How to reach a NATS server. Plain data, and secret. */
export interface NatsAccess {
  /** `nats://` or `tls://`, with `USER:PASSWORD@` or `TOKEN@` if the server asks for them. */
  url: string;
  jwt?: string;
  seed?: string;
  /** PEM texts. With it, even empty, a server that offers no TLS is refused. */
  tls?: { ca?: string; cert?: string; key?: string };
}

const CONNECT_TIMEOUT_MS = 30_000;

export async function connectToNats(
  { url, jwt, seed, tls }: NatsAccess,
  options: ConnectionOptions = {},
): Promise<NatsConnection> {
  const address = parseAddress(url);
  try {
    return await connect({
      servers: address.host,
      name: 'samovar',
      timeout: CONNECT_TIMEOUT_MS,
      // Without this the client records a stack trace for every request.
      noAsyncTraces: true,
      tls: tls ?? (address.protocol === 'tls:' ? {} : undefined),
      ...(jwt
        ? { authenticator: jwtAuthenticator(jwt, Buffer.from(seed ?? '')) }
        : loginOf(address)),
      ...options,
    });
  } catch (error) {
    throw failed(`cannot connect to NATS at ${address.host}: ${messageOf(error)}`);
  }
}

function parseAddress(url: string): URL {
  const whole = url.includes('://') ? url : `nats://${url}`;
  if (/^(nats|tls):\/\/./.test(whole) && URL.canParse(whole)) return new URL(whole);
  // The text may hold a password, so it is not shown.
  throw failed('the address of NATS must look like nats://HOST:PORT or tls://HOST:PORT');
}

function loginOf({ username, password }: URL): ConnectionOptions {
  if (password) return { user: decodeURIComponent(username), pass: decodeURIComponent(password) };
  return username ? { token: decodeURIComponent(username) } : {};
}
