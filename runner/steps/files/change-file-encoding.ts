import { failed } from '../../errors.js';
import { readChunks } from '../../files/compression.js';
import type { FileRef } from '../../files/file-ref.js';
import { writeWholeFile } from '../../files/operations.js';
import { createTextEncoder, toUtf8 } from '../../files/utf8-stream.js';
import { expanded, flag, text } from '../../kettle/settings.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { findCharset, type Charset } from '../../values/charsets.js';
import { doubtsAbout } from './doubts.js';
import { actOnRows } from './file-sources.js';
import { filesOf, requireFile } from './named-files.js';

export default defineStep({
  ids: ['ChangeFileEncoding'],
  summary: 'Copies the text file that each row names into another encoding.',
  departures: [
    'A byte order mark is dropped, and overrules the source encoding.',
    'A file can be converted onto itself. Kettle empties it.',
  ],
  settings: {
    sourceField: text('filenamefield'),
    targetField: text('targetfilenamefield'),
    sourceEncoding: expanded('sourceencoding'),
    targetEncoding: expanded('targetencoding'),
    addsSource: flag('addsourceresultfilenames'),
    addsTarget: flag('addtargetresultfilenames'),
    createFolder: flag('createparentfolder'),
  },
  errorHop: true,
  writes: true,
  fields: sameFields,
  initialise({ settings: { sourceEncoding, targetEncoding } }) {
    if (targetEncoding === '') throw failed('no target encoding is set');
    return { from: findCharset(sourceEncoding), to: findCharset(targetEncoding) };
  },
  run(step, { from, to }) {
    const { sourceField, targetField, addsSource, addsTarget, createFolder } = step.settings;
    return actOnRows(step, 'ChangeFileEncoding001', (batch) => {
      const [sourceOf, targetOf] = [sourceField, targetField].map((field) =>
        filesOf(step, batch, field),
      );
      return async (row) => {
        const [source, target] = [await requireFile(sourceOf(row)), targetOf(row)];
        await writeWholeFile(target, recoded(step, source, from, to), { createFolder });
        if (addsSource) step.addResultFile(source.url);
        if (addsTarget) step.addResultFile(target.url);
      };
    });
  },
});

async function* recoded(step: Step, source: FileRef, from: Charset, to: Charset) {
  const doubt = doubtsAbout(step, source.path);
  const encode = createTextEncoder(to);
  const onInvalid = () => doubt('it has bytes that are not in the source encoding');
  for await (const chunk of toUtf8(readChunks(source), from, onInvalid))
    yield encode(chunk.toString());
}
