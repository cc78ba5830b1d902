import { parse } from 'node:path';
import {
  attachEach,
  attachImages,
  attachZipped,
  embeddedImages,
} from '../../clients/mail-attachments.js';
import type { Attachment } from '../../clients/mail-attachments.js';
import { contactLines, dateLine, joinLines } from '../../clients/mail-text.js';
import { MAIL_DEPARTURES, MAIL_LIMITS, MAIL_SETTINGS, sendMail } from '../../clients/mail.js';
import { password } from '../../clients/settings.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { expanded, flag, group, list, parsed, type Settings } from '../../kettle/settings.js';

const settings = {
  ...MAIL_SETTINGS,
  host: expanded('server'),
  port: expanded('port'),
  login: group({ user: expanded('auth_user'), password: password('auth_password') }),
  envelope: group({
    from: expanded('replyto'),
    fromName: expanded('replytoname'),
    to: expanded('destination'),
    cc: expanded('destinationCc'),
    bcc: expanded('destinationBCc'),
    replyTo: expanded('replyToAddresses'),
    subject: expanded('subject'),
  }),
  comment: expanded('comment'),
  person: expanded('contact_person'),
  phone: expanded('contact_phone'),
  attachesFiles: flag('include_files'),
  fileTypes: list(
    'filetypes/filetype',
    parsed('.', (code) => code.toUpperCase()),
  ),
  zips: flag('zip_files'),
  zipName: expanded('zip_name'),
  images: embeddedImages,
};

type MailEntry = Entry<Settings<typeof settings>>;

export default defineEntry({
  ids: ['MAIL'],
  summary: 'Sends a message about the job, with result files and log files as attachments.',
  limits: [
    ...MAIL_LIMITS,
    'The path to the entry lists the jobs that it runs inside, and not every entry that has run.',
  ],
  departures: [
    ...MAIL_DEPARTURES,
    'A result file that no longer exists is left out of an archive too, with a warning.',
  ],
  settings,
  writes: true,
  async run(entry) {
    const { host, port, security, logsIn, login, envelope, isHtml, headers } = entry.settings;
    const body = bodyOf(entry);
    const shown = entry.settings.images.filter(({ cid }) => body.includes(`cid:${cid}`));
    const images = await attachImages(shown, entry.options, entry.log);
    const attachments = [...(await resultAttachments(entry)), ...images];
    const server = { host, port, security, login: logsIn ? login : undefined };
    await sendMail(server, { ...envelope, body, isHtml, headers, attachments }, entry.signal);
    return true;
  },
});

async function resultAttachments({ settings, result, log }: MailEntry): Promise<Attachment[]> {
  if (!settings.attachesFiles) return [];
  const files = [];
  for (const { url } of result.files.filter(({ type }) => settings.fileTypes.includes(type))) {
    const file = resolveFile(url, {});
    if ((await file.stat())?.kind === 'file') files.push(file);
    else log.warn(`there is no file ${file.path} to attach`);
  }
  return settings.zips ? attachZipped(files, settings.zipName) : attachEach(files);
}

function bodyOf(entry: MailEntry): string {
  const { comment, onlyComment, includesDate, isHtml, person, phone } = entry.settings;
  const date = includesDate ? ['', dateLine(entry.options), ''] : [];
  const lines = onlyComment
    ? date
    : [
        ...jobLines(entry),
        ...date,
        ...resultLines(entry),
        ...contactLines(person, phone),
        ...pathLines(entry),
      ];
  const start = comment && `${comment}\n\n`;
  const rest = joinLines(lines, isHtml);
  if (!isHtml) return start + rest;
  return (onlyComment ? start : start.replaceAll('\n', '<br>')) + rest.replaceAll('\n', '<br>');
}

function jobLines({ job, name }: MailEntry): string[] {
  return [
    'Job:',
    '-----',
    `JobName    : ${job.name}`,
    `Directory  : ${job.directory}`,
    `JobEntry   : ${name}`,
    '',
  ];
}

function resultLines({ result }: MailEntry): string[] {
  const { read = 0, written = 0, input = 0, output = 0, updated = 0, rejected = 0 } = result.counts;
  return [
    'Previous results:',
    '-----------------',
    `Job entry Nr         : ${result.entryNumber}`,
    `Errors               : ${result.errors}`,
    `Lines read           : ${read}`,
    `Lines written        : ${written}`,
    `Lines input          : ${input}`,
    `Lines output         : ${output}`,
    `Lines updated        : ${updated}`,
    `Lines rejected       : ${rejected}`,
    `Script exist status  : ${result.exitStatus}`,
    `Result               : ${result.success}`,
    '',
  ];
}

function pathLines({ assignment, job, name }: MailEntry): string[] {
  const path = [...assignment.callers, { file: job.file, entry: name }];
  return [
    'Path to this job entry:',
    '------------------------',
    ...path.map(({ file, entry }, depth) => `${'  '.repeat(depth)}${parse(file).name} : ${entry}`),
  ];
}
