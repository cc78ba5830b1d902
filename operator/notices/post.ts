import { EnvHttpProxyAgent, request } from 'undici';
import { failed, messageOf, SamovarError } from '../../runner/errors.js';

const TIMEOUT_MS = 30_000;

/** One try. No message shows more of the URL than its host, since the rest is often the secret. */
export async function postNotice(address: string, body: string): Promise<void> {
  const url = URL.canParse(address.trim()) ? new URL(address.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new SamovarError('Usage', 'the webhook is not an http or https URL');
  }
  const login = decodeURIComponent(`${url.username}:${url.password}`);
  const headers = {
    'content-type': 'application/json',
    ...(url.username && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }),
  };
  const dispatcher = new EnvHttpProxyAgent();
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const { statusCode } = await request(url, {
      method: 'POST',
      headers,
      body,
      dispatcher,
      signal,
    });
    if (statusCode >= 300) throw new Error(`it answered with status ${statusCode}`);
  } catch (error) {
    throw failed(`${url.host} did not take the notice: ${messageOf(error)}`);
  } finally {
    await dispatcher.destroy();
  }
}
