import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';

function plain(attributes = []) {
  return Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
}

function spansIn({ resourceSpans = [] }) {
  return resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans
      .flatMap(({ spans }) => spans)
      .map((span) => ({
        ...span,
        attributes: plain(span.attributes),
        from: plain(resource.attributes),
      })),
  );
}

function pointsIn({ resourceMetrics = [] }) {
  return resourceMetrics
    .flatMap(({ scopeMetrics }) => scopeMetrics)
    .flatMap(({ metrics }) => metrics)
    .flatMap(({ name, sum, gauge }) =>
      (sum ?? gauge).dataPoints.map((point) => ({
        name,
        labels: plain(point.attributes),
        value: Number(point.asDouble ?? point.asInt),
      })),
    );
}

/** An OTLP receiver. It keeps each request, and decodes those in JSON. */
export async function startCollector(host = '127.0.0.1') {
  const [requests, spans, points] = [[], [], []];
  const server = http.createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    requests.push({ path: request.url, headers: request.headers, text: body.toString() });
    if (request.headers['content-type'] === 'application/json') {
      const message = JSON.parse(body);
      spans.push(...spansIn(message));
      points.push(...pointsIn(message));
    }
    response.end();
  });
  await once(server.listen(0, host), 'listening');
  const { port } = server.address();
  const url = `http://${host}:${port}`;
  return {
    port,
    url,
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' },
    requests,
    spans,
    points,
    /** The last value of the series that has these labels, among others. */
    valueOf: (name, labels) =>
      points.findLast(
        (point) =>
          point.name === name &&
          Object.entries(labels).every(([key, value]) => point.labels[key] === value),
      )?.value,
    stop() {
      server.close().closeAllConnections();
    },
  };
}

/** `root > child > span` for each span, sorted, with `!` after one that failed. */
export function lineages(spans) {
  const pathTo = ({ name, status, parentSpanId }) => {
    const own = status?.code === 2 ? `${name}!` : name;
    const parent = spans.find(({ spanId }) => spanId === parentSpanId);
    if (parent) return `${pathTo(parent)} > ${own}`;
    return parentSpanId ? `? > ${own}` : own;
  };
  return spans.map(pathTo).sort();
}
