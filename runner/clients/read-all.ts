import { failed } from '../errors.js';
import { LIMITS } from '../limits.js';

/** All of a stream that must fit in memory. `what` names it if it does not. */
export async function readAll(chunks: AsyncIterable<Uint8Array>, what: string): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LIMITS.wholeFileBytes) {
      throw failed(`${what} is larger than the limit of ${LIMITS.wholeFileBytes} bytes`);
    }
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}
