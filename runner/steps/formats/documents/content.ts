import { failed, messageOf } from '../../../errors.js';
import { LIMITS } from '../../../limits.js';

/** For formats that are parsed in memory. */
export async function gather(chunks: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const gathered: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LIMITS.wholeFileBytes) {
      throw failed(`it passes the limit of ${LIMITS.wholeFileBytes} bytes for a whole document`);
    }
    gathered.push(chunk);
  }
  return Buffer.concat(gathered);
}

/** For messages: a URL's query and user name often hold a secret. */
export function describeUrl(address: string): string {
  const { origin, pathname } = new URL(address);
  return origin + pathname;
}

export async function* download(address: string, signal: AbortSignal): AsyncGenerator<Buffer> {
  const { username, password } = new URL(address);
  if (username || password) throw failed('a user name in the URL is not supported');
  const response = await fetch(address, { signal }).catch((error: Error) => {
    throw failed(`cannot fetch it: ${messageOf(error.cause ?? error)}`);
  });
  if (!response.ok) {
    await response.body?.cancel();
    throw failed(`the server answered ${response.status} ${response.statusText}`);
  }
  for await (const chunk of response.body ?? []) yield Buffer.from(chunk as Uint8Array);
}
