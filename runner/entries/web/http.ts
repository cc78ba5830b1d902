import { describeUrl, HttpClient, parseHttpUrl, withDefaultHeader } from '../../clients/http.js';
import type { Header, HttpRequest } from '../../clients/http.js';
import { password } from '../../clients/settings.js';
import { failed } from '../../errors.js';
import { writeWholeFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { batchAsText } from '../../job/result-rows.js';
import { expanded, expandedInteger, flag, group, list, text } from '../../kettle/settings.js';
import type { Settings } from '../../kettle/settings.js';
import { currentTime } from '../../options.js';
import { restoreRows } from '../../rows/stored-rows.js';
import { stamped } from '../files/stamp.js';

const settings = {
  own: group({
    url: expanded('url'),
    upload: expanded('uploadfilename'),
    target: expanded('targetfilename'),
  }),
  perRow: flag('run_every_row'),
  fields: group({
    url: text('url_fieldname', 'URL'),
    upload: text('upload_fieldname', 'UPLOAD'),
    target: text('dest_fieldname', 'DESTINATION'),
  }),
  appends: flag('file_appended'),
  addsTime: flag('date_time_added'),
  extension: expanded(['targetfilename_extension', 'targetfilename_extention']),
  addsToResult: flag('addfilenameresult', true),
  headers: list(
    'headers/header',
    group({ name: expanded('header_name'), value: expanded('header_value') }),
  ),
  login: group({ user: expanded('username'), password: password('password') }),
  proxy: group({ host: expanded('proxy_host'), port: expandedInteger('proxy_port', 80) }),
  directHosts: expanded('non_proxy_hosts'),
  /** From Kettle 9 on. */
  trustsAll: flag('ignoreSsl'),
};

type HttpEntry = Entry<Settings<typeof settings>>;
type Transfer = HttpEntry['settings']['own'];

export default defineEntry({
  ids: ['HTTP'],
  summary:
    'Saves the response from a URL to a file, and may post a file to it, once or for each result row.',
  limits: [
    'Only http: and https: URLs are supported.',
    'A login is sent by Basic authentication, with the first request. Digest and NTLM are not supported.',
  ],
  departures: [
    'A request that fails leaves the target file as it was; Kettle empties it first.',
    'It is false if any row fails, and not only the first.',
    'The proxy serves https: URLs too, and redirects from http: to https: are followed.',
  ],
  settings,
  writes: true,
  async run(entry) {
    const transfers = entry.settings.perRow ? transfersOfRows(entry) : [entry.settings.own];
    for (const transfer of transfers) await download(entry, transfer);
    return transfers.length > 0;
  },
});

function transfersOfRows({ settings: { fields }, result, variables }: HttpEntry): Transfer[] {
  return result.rows.map(restoreRows).flatMap((batch) => {
    const url = batch.layout.require(fields.url);
    const target = batch.layout.require(fields.target);
    const upload = batch.layout.indexOf(fields.upload);
    return batchAsText(batch).map((row) => {
      const at = (index: number) => variables.expand(row[index] ?? '');
      return { url: at(url), upload: at(upload), target: at(target) };
    });
  });
}

async function download(entry: HttpEntry, transfer: Transfer): Promise<void> {
  const { login, proxy, directHosts, trustsAll, appends, addsToResult } = entry.settings;
  const request = requestFor(entry, transfer);
  const target = resolveFile(targetName(entry, transfer.target), entry.options);
  const client = await HttpClient.open({
    login,
    proxy: isListed(request.url.hostname, directHosts) ? undefined : proxy,
    tls: { rejectUnauthorized: !trustsAll },
    redirectsPosts: true,
    signal: entry.signal,
  });
  try {
    await client.send(request, async ({ status, body }) => {
      if (status >= 400) throw failed(`the server answered with status ${status}`);
      await writeWholeFile(target, body, { append: appends });
    });
  } finally {
    await client.close();
  }
  entry.log.basic(`Saved ${describeUrl(request.url)} to ${target.path}`);
  if (addsToResult) entry.addResultFile(target.url);
}

function requestFor({ settings, options }: HttpEntry, transfer: Transfer): HttpRequest {
  const url = parseHttpUrl(transfer.url);
  const given = settings.headers.filter(({ value }) => value !== '');
  const headers = given.map(({ name, value }): Header => [name, value]);
  if (transfer.upload === '') return { method: 'GET', url, headers };
  return {
    method: 'POST',
    url,
    headers: withDefaultHeader(headers, 'Content-Type', 'application/x-www-form-urlencoded'),
    body: resolveFile(transfer.upload, options),
  };
}

function targetName({ settings: { addsTime, extension }, options }: HttpEntry, name: string) {
  if (!addsTime) return name;
  const stem = stamped(name, '_yyyyMMdd_HHmmss', currentTime(options), false);
  return extension === '' ? stem : `${stem}.${extension}`;
}

/** Java's form: names with `|` between them, each of which may start or end with `*`. */
function isListed(host: string, list: string): boolean {
  return list.split('|').some((item) => {
    const pattern = item.trim().toLowerCase();
    if (pattern.startsWith('*')) return host.endsWith(pattern.slice(1));
    return pattern.endsWith('*') ? host.startsWith(pattern.slice(0, -1)) : host === pattern;
  });
}
