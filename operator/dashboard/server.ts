import http from 'node:http';
import { isIP } from 'node:net';
import { messageOf } from '../../runner/errors.js';
import { ASSETS } from './assets.js';
import { html } from './html.js';
import { findPage, type Source } from './pages.js';
import { frame, type Page } from './parts.js';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

interface Answer {
  status: number;
  type: string;
  body: string;
}

/** `hostNames` are those that it answers to, beside `localhost` and plain addresses. */
export function createDashboard(source: Source, hostNames: string[]): http.Server {
  const names = ['localhost', ...hostNames.map((name) => name.toLowerCase())];
  return http.createServer((request, response) => {
    void answer(source, names, request).then(({ status, type, body }) => {
      const own = { 'content-type': `${type}; charset=utf-8`, allow: 'GET, HEAD' };
      response.writeHead(status, { ...HEADERS, ...own }).end(body);
    });
  });
}

async function answer(
  source: Source,
  names: string[],
  request: http.IncomingMessage,
): Promise<Answer> {
  const { method, headers, url = '/' } = request;
  // Any web site can point a name of its own at this address, and then read what it serves.
  const host = URL.parse(`http://${headers.host ?? ''}`)?.hostname ?? '';
  if (!names.includes(host) && !isIP(host.replace(/^\[|\]$/g, ''))) {
    const body = 'The dashboard does not answer to this host name; see --allow-host.\n';
    return { status: 403, type: 'text/plain', body };
  }
  if (method !== 'GET' && method !== 'HEAD') {
    return { status: 405, type: 'text/plain', body: 'The dashboard is read-only.\n' };
  }
  const [path] = url.split('?');
  const asset = ASSETS.get(path);
  if (asset) return { status: 200, ...asset };

  const scope = `${source.client.config.getCurrentContext()} · ${source.namespace ?? 'all namespaces'}`;
  const show = (status: number, page: Page) => {
    return { status, type: 'text/html', body: frame(page, scope).markup };
  };
  try {
    const page = await findPage(source, path);
    if (page) return show(200, page);
    return show(404, notice('Not found', 'There is no such page. It may have been deleted.'));
  } catch (error) {
    return show(502, notice('Cannot read the cluster', messageOf(error)));
  }
}

function notice(title: string, text: string): Page {
  return {
    title,
    body: html`<h1>${title}</h1>
      <p class="message">${text}</p>`,
  };
}
