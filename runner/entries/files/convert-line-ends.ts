import { readChunks } from '../../files/compression.js';
import type { FileRef } from '../../files/file-ref.js';
import { writeWholeFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { choice, flag } from '../../kettle/settings.js';
import { compileMask, filesAt, lines, linesOf, requireExisting } from './selection.js';
import { successRule, Tally } from './tally.js';

const LINE_ENDS = new Map(Object.entries({ dostounix: '\n', unixtodos: '\r\n' }));

export default defineEntry({
  ids: ['DOS_UNIX_CONVERTER'],
  summary: "Changes files' line ends from DOS to Unix or back.",
  departures: ["A CR that is a file's last byte is kept; Kettle drops it."],
  writes: true,
  settings: {
    lines: lines('source_filefolder', 'wildcard', 'ConversionType'),
    deep: flag('include_subfolders'),
    rule: successRule('nr_errors_less_than'),
    addsToResult: choice(
      'resultfilenames',
      {
        nothing: { converted: false, bad: false },
        all_filenames: { converted: true, bad: true },
        only_processed_filenames: { converted: true, bad: false },
        only_error_filenames: { converted: false, bad: true },
      },
      { converted: true, bad: true },
    ),
  },
  async run(entry) {
    const { lines, deep, rule, addsToResult } = entry.settings;
    const tally = new Tally(entry, rule);
    await tally.each(linesOf(entry, lines), async ([name, mask, conversion]) => {
      const place = resolveFile(name, entry.options);
      // Kettle matches the mask against the whole URL.
      const matches = compileMask((await requireExisting(place)).kind === 'file' ? '' : mask);
      const found = (await filesAt(place, '', deep)).filter(({ file }) => matches(file.url));
      await tally.each(found, async ({ file }) => {
        try {
          const lineEnd = LINE_ENDS.get(conversion.toLowerCase()) ?? (await otherLineEnd(file));
          await writeWholeFile(file, withLineEnd(file, lineEnd));
        } catch (error) {
          if (addsToResult.bad) entry.addResultFile(file.url);
          throw error;
        }
        if (addsToResult.converted) entry.addResultFile(file.url);
        tally.done++;
      });
    });
    entry.result.counts.written = tally.done;
    return tally.succeeded;
  },
});

/** The file's bytes as Latin-1 text, in pieces that never part a CR from its LF. */
async function* piecesOf(file: FileRef): AsyncGenerator<string> {
  let held = '';
  for await (const chunk of readChunks(file)) {
    const piece = held + chunk.toString('latin1');
    held = piece.endsWith('\r') ? '\r' : '';
    yield piece.slice(0, piece.length - held.length);
  }
  yield held;
}

/** A file counts as DOS only if each CR and LF is one of a pair. */
async function otherLineEnd(file: FileRef): Promise<string> {
  for await (const piece of piecesOf(file)) {
    if (/\r(?!\n)|(?<!\r)\n/.test(piece)) return '\r\n';
  }
  return '\n';
}

async function* withLineEnd(file: FileRef, lineEnd: string): AsyncGenerator<Buffer> {
  for await (const piece of piecesOf(file)) {
    yield Buffer.from(piece.replace(/\r?\n/g, lineEnd), 'latin1');
  }
}
