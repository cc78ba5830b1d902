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
import { filesAt } from '../../entries/files/selection.js';
import { resolveFile } from '../../files/resolve.js';
import { expanded, expandedInteger, flag, group, noEffect, text } from '../../kettle/settings.js';
import type { Settings } from '../../kettle/settings.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { encode } from '../../values/charsets.js';
import { callForEachRow, type UsedFields } from './each-row.js';

const MiB = 1024 * 1024;

const settings = {
  ...MAIL_SETTINGS,
  fields: group({
    host: text('server'),
    port: text('port'),
    from: text('replyto'),
    fromName: text('replytoname'),
    to: text('destination'),
    cc: text('destinationCc'),
    bcc: text('destinationBCc'),
    replyTo: text('replyToAddresses'),
    subject: text('subject'),
    comment: text('comment'),
    person: text('contact_person'),
    phone: text('contact_phone'),
  }),
  userField: text('auth_user'),
  passwordField: password('auth_password'),
  content: group({
    isOn: flag('attachContentFromField'),
    field: text('attachContentField'),
    nameField: text('attachContentFileNameField'),
  }),
  files: group({
    areInFields: flag('isFilenameDynamic'),
    placeField: text('dynamicFieldname'),
    maskField: text('dynamicWildcard'),
    place: expanded('sourcefilefoldername'),
    mask: expanded('sourcewildcard'),
    isDeep: flag('include_subfolders'),
  }),
  zip: group({
    isOn: flag('zip_files'),
    name: expanded('zip_name'),
    nameIsInField: flag('zipFilenameDynamic'),
    nameField: text('dynamicZipFilename'),
    aboveMiB: expandedInteger('zip_limit_size', 0),
  }),
  images: embeddedImages,
  unused: noEffect('include_files'),
};

type Own = Settings<typeof settings>;
type FilledText = (field: string) => string;

export default defineStep({
  ids: ['Mail'],
  summary: 'Sends a message for each row, with files or a field as attachments.',
  limits: MAIL_LIMITS,
  departures: [
    ...MAIL_DEPARTURES,
    'Files below the size from which they are zipped are attached as they are; Kettle leaves them out.',
    'The wildcard field counts even when no fixed wildcard is set.',
    'A file that cannot be read fails the row; Kettle sends the message without it.',
  ],
  settings,
  errorHop: true,
  writes: true,
  fields: sameFields,
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { settings, run } = step;
    const { fields, security, isHtml, headers } = settings;
    const images = await attachImages(settings.images, run.options, step.log);
    await callForEachRow(step, usedFields(settings), { code: 'MAIL001' }, async (textOf) => {
      const filled: FilledText = (field) => textOf(field) ?? '';
      const texts = Object.entries(fields).map(([part, field]) => [part, filled(field)]);
      const row = Object.fromEntries(texts) as Own['fields'];
      const login = settings.logsIn
        ? { user: filled(settings.userField), password: filled(settings.passwordField) }
        : undefined;
      const lines = [
        ...(settings.includesDate ? [dateLine(run.options), ''] : []),
        ...(settings.onlyComment ? [] : contactLines(row.person, row.phone)),
      ];
      const body = (row.comment && `${row.comment}\n\n`) + joinLines(lines, isHtml);
      const attachments = [...(await attachmentsOf(step, filled)), ...images];
      const message = { ...row, body, isHtml, headers, attachments };
      await sendMail({ host: row.host, port: row.port, security, login }, message, run.signal);
      return [];
    });
  },
});

function usedFields({ fields, content, files, zip, ...own }: Own): UsedFields {
  const namesFiles = !content.isOn && files.areInFields;
  return {
    required: {
      'the destination': fields.to,
      'the sender': fields.from,
      'the server': fields.host,
      ...(own.logsIn && { 'the user': own.userField, 'the password': own.passwordField }),
      ...(content.isOn && { 'the attachment': content.field, 'its name': content.nameField }),
      ...(namesFiles && { 'the files': files.placeField }),
      ...(!content.isOn && zip.nameIsInField && { 'the name of the archive': zip.nameField }),
    },
    optional: [...Object.values(fields), namesFiles ? files.maskField : ''],
  };
}

async function attachmentsOf(step: Step<Own>, filled: FilledText): Promise<Attachment[]> {
  const { content, files, zip } = step.settings;
  if (content.isOn) {
    return [{ filename: filled(content.nameField), content: encode(filled(content.field)) }];
  }
  const name = files.areInFields ? filled(files.placeField) : files.place;
  if (name === '') return [];
  const place = resolveFile(name, step.run.options);
  if (!(await place.stat())) step.log.error(`there is no ${place.path} to attach`);
  const mask = files.areInFields ? filled(files.maskField) : files.mask;
  const found = await filesAt(place, mask, files.isDeep);
  const size = found.reduce((sum, one) => sum + one.size, 0);
  const chosen = found.map(({ file }) => file);
  if (!zip.isOn || (zip.aboveMiB > 0 && size <= zip.aboveMiB * MiB)) return attachEach(chosen);
  return attachZipped(chosen, zip.nameIsInField ? filled(zip.nameField) : zip.name);
}
