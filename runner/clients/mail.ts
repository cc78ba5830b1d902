import { once } from 'node:events';
import net from 'node:net';
import { failed, messageOf } from '../errors.js';
import { choice, derived, flag, group, noEffect, text } from '../kettle/settings.js';
import type { Attachment } from './mail-attachments.js';
import type { Login } from './http.js';

type Security = 'none' | 'starttls' | 'tls';

const PRIORITIES: Record<string, string> = { low: '3', normal: '2' };

/** What the Mail step and the MAIL entry store alike. */
export const MAIL_SETTINGS = {
  logsIn: choice<boolean>('use_auth', { Y: true, N: false, Basic: true, 'No Auth': false }, false),
  security: derived(
    group({ isOn: flag('use_secure_auth'), kind: text('secureconnectiontype') }),
    ({ isOn, kind }): Security => (!isOn ? 'none' : kind.startsWith('TLS') ? 'starttls' : 'tls'),
  ),
  isHtml: flag('use_HTML'),
  includesDate: flag('include_date'),
  onlyComment: flag('only_comment'),
  headers: derived(
    group({
      isOn: flag('use_Priority'),
      priority: text('priority'),
      importance: text('importance', 'normal'),
      sensitivity: text('sensitivity', 'normal'),
    }),
    ({ isOn, priority, importance, sensitivity }): Record<string, string> => {
      const rank = PRIORITIES[priority] ?? '1';
      return isOn ? { 'X-Priority': rank, Importance: importance, Sensitivity: sensitivity } : {};
    },
  ),
  charset: noEffect('encoding'),
};

export const MAIL_LIMITS = ['The text is always sent as UTF-8, whatever encoding is set.'];

export const MAIL_DEPARTURES = [
  'If the server refuses some recipients, the others still get the message. It is an error all the same.',
];

export interface MailServer {
  host: string;
  /** Empty for the usual one. */
  port: string;
  security: Security;
  login?: Login;
}

/** Lists of addresses are as Kettle holds them: one text, with spaces between. */
export interface Message {
  from: string;
  fromName: string;
  to: string;
  cc: string;
  bcc: string;
  replyTo: string;
  subject: string;
  body: string;
  isHtml: boolean;
  headers: Record<string, string>;
  attachments: Attachment[];
}

export async function sendMail(
  server: MailServer,
  message: Message,
  signal: AbortSignal,
): Promise<void> {
  const { host, security, login } = server;
  if (host === '') throw failed('no mail server is set');
  const port = portOf(server);
  const mail = compose(message);
  const { createTransport } = await import('nodemailer');
  // The socket is opened here, since a stop must be able to close it.
  const connection = net.connect({ host, port, signal });
  try {
    await once(connection, 'connect');
    const { rejected } = await createTransport({
      connection,
      host,
      port,
      secure: security === 'tls',
      ignoreTLS: security === 'none',
      auth: login && { user: login.user, pass: login.password },
    }).sendMail(mail);
    if (rejected.length > 0) throw failed(`the server refused ${rejected.join(', ')}`);
  } catch (error) {
    signal.throwIfAborted();
    throw failed(`cannot send mail through ${host}:${port}: ${messageOf(error)}`);
  } finally {
    connection.on('error', () => undefined).destroy();
  }
}

function portOf({ port, security }: MailServer): number {
  if (port.trim() === '') return security === 'tls' ? 465 : 25;
  const number = Number(port);
  if (!Number.isInteger(number) || number < 1 || number > 65_535) {
    throw failed(`the mail server's port "${port}" is not a port number`);
  }
  return number;
}

function compose(message: Message) {
  const { subject, body, isHtml, headers, attachments } = message;
  if (message.from.trim() === '') throw failed('the sender has no address');
  const from = parseAddress(message.from.trim());
  const to = parseAddresses(message.to);
  if (to.length === 0) throw failed('the message has no destination');
  return {
    from: { ...from, name: message.fromName || from.name },
    to,
    cc: parseAddresses(message.cc),
    bcc: parseAddresses(message.bcc),
    replyTo: parseAddresses(message.replyTo),
    [isHtml ? 'html' : 'text']: body,
    subject,
    headers,
    attachments,
  };
}

function parseAddresses(list: string) {
  const items = list.trim().split(/[ ,;]+/);
  return items.filter((item) => item !== '').map(parseAddress);
}

function parseAddress(item: string): { name: string; address: string } {
  const [, name = '', address = item] = /^([^<>\r\n]*)<(.*)>$/.exec(item) ?? [];
  if (!/^[^\s<>(),;:"@]+@[^\s<>(),;:"@]+$/.test(address)) {
    throw failed(`${JSON.stringify(item)} is not a mail address`);
  }
  return { name: name.trim(), address };
}
