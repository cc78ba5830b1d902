import type { Header, HttpOptions } from '../../../clients/http.js';
import { password } from '../../../clients/settings.js';
import { expanded, expandedInteger, flag, group, noEffect } from '../../../kettle/settings.js';
import type { Settings } from '../../../kettle/settings.js';
import type { TextOf } from '../each-row.js';

/** What the HTTP, HTTPPOST and Rest steps store alike. */
export const HTTP_SETTINGS = {
  url: expanded('url'),
  urlIsInField: flag('urlInField'),
  urlField: expanded('urlField'),
  login: group({ user: expanded('httpLogin'), password: password('httpPassword') }),
  proxy: group({ host: expanded('proxyHost'), port: expandedInteger('proxyPort', 8080) }),
  connectTimeout: expandedInteger('connectionTimeout', 0),
  readTimeout: expandedInteger(['socketTimeout', 'readTimeout'], 0),
  /** From Kettle 9 on. */
  trustsAll: flag('ignoreSsl'),
  idleTime: noEffect('closeIdleConnectionsTime'),
  result: group({
    body: expanded('result/name'),
    status: expanded('result/code'),
    time: expanded('result/response_time'),
    headers: expanded('result/response_header'),
  }),
};

export type HttpSettings = Settings<typeof HTTP_SETTINGS>;

export const HTTP_LIMITS = [
  'A login is sent by Basic authentication, with the first request. Digest and NTLM are not supported.',
  'The JSON of the response headers lists them in the order in which they came.',
];

export function clientOptions(settings: HttpSettings): Omit<HttpOptions, 'signal'> {
  const { login, proxy, connectTimeout, readTimeout, trustsAll } = settings;
  return { login, proxy, connectTimeout, readTimeout, tls: { rejectUnauthorized: !trustsAll } };
}

/** A header or a parameter, and the field that holds its value. */
export interface Argument {
  name: string;
  field: string;
}

export function valuesOf(list: Argument[], textOf: TextOf): [string, string | null][] {
  return list.map(({ name, field }) => [name, textOf(field)]);
}

export function filledValuesOf(list: Argument[], textOf: TextOf): Header[] {
  return list.map(({ name, field }) => [name, textOf(field) ?? '']);
}
