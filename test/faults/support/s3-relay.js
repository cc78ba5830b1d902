import { once } from 'node:events';
import http from 'node:http';

/**
 * Stands before S3. `relay.fault(request)` may give what is to go wrong: an HTTP status, or `cut`
 * or `stall` for an answer that ends after its first bytes.
 */
export async function startS3Relay(t, s3) {
  const { hostname, port } = new URL(s3.endpoint);
  const relay = { fault: () => undefined };
  const server = http.createServer((request, response) => {
    const fault = relay.fault(request);
    if (typeof fault === 'number') {
      const body = '<Error><Code>InternalError</Code><Message>out of order</Message></Error>';
      return request.resume().on('end', () => response.writeHead(fault).end(body));
    }
    const { method, url: path, headers } = request;
    const upstream = http.request({ hostname, port, method, path, headers }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers);
      if (!fault) return answer.pipe(response);
      answer.once('data', (chunk) => {
        answer.destroy();
        response.write(chunk, () => fault === 'cut' && response.socket.end());
      });
    });
    request.pipe(upstream.on('error', () => response.destroy()));
  });
  await once(server.listen(0, hostname), 'listening');
  t.after(() => server.close().closeAllConnections());
  relay.env = { ...s3.env, AWS_ENDPOINT_URL: `http://${hostname}:${server.address().port}` };
  return relay;
}
