import { failed } from '../../errors.js';
import { readArchive, writeArchive } from '../../files/archive.js';
import type { FileRef } from '../../files/file-ref.js';
import { moveFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { choice, flag, text, type Settings } from '../../kettle/settings.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { textsOf } from './file-list.js';
import { actOnRows } from './file-sources.js';
import { fileExists, filesOf, requireFile } from './named-files.js';

const BEST_COMPRESSION = 9;

const settings = {
  sourceField: text('sourcefilenamefield'),
  archiveField: text('targetfilenamefield'),
  /** Despite the tag's name, this adds to an archive, and without it the archive is replaced. */
  appends: flag('overwritezipentry'),
  createsFolder: flag('createparentfolder'),
  keepsPath: flag('keepsourcefolder'),
  baseField: text('baseFolderField'),
  afterwards: choice('operation_type', ['', 'move', 'delete'], ''),
  movedToField: text('movetofolderfield'),
  addsToResult: flag('addresultfilenames'),
};

type ZipStep = Step<Settings<typeof settings>>;

export default defineStep({
  ids: ['ZipFile'],
  summary: 'Packs the file that each row names into the Zip archive that it names.',
  departures: [
    'Where sources are deleted, a row fails if its file would be left out, or would replace an archive of an earlier row. Kettle loses those files.',
    'A name in the archive never starts with a slash.',
  ],
  settings,
  errorHop: true,
  writes: true,
  fields: sameFields,
  run(step) {
    const { sourceField, archiveField, keepsPath, baseField, afterwards, movedToField } =
      step.settings;
    const written = new Set<string>();
    return actOnRows(step, 'ZipFile001', (batch) => {
      const [sourceOf, archiveOf] = [sourceField, archiveField].map((field) =>
        filesOf(step, batch, field),
      );
      const baseOf = keepsPath && baseField !== '' ? textsOf(batch, baseField) : () => '';
      const folderOf = afterwards === 'move' ? filesOf(step, batch, movedToField) : undefined;
      return async (row) => {
        const [source, archive] = [await requireFile(sourceOf(row)), archiveOf(row)];
        const movedTo = folderOf?.(row).child(source.name);
        if (afterwards === 'delete' && !step.settings.appends && written.has(archive.url)) {
          throw failed(`${archive.path} holds the only copy of a file, and is not replaced`);
        }
        await pack(
          step,
          source,
          archive,
          keepsPath ? pathBelow(step, source, baseOf(row)) : source.name,
        );
        written.add(archive.url);
        if (movedTo) await moveFile(source, movedTo, { createFolder: true });
        if (afterwards === 'delete') await source.delete();
        if (step.settings.addsToResult) step.addResultFile(archive.url);
      };
    });
  },
});

function pathBelow(step: Step, { path }: FileRef, base: string): string {
  const prefix = base === '' ? '' : `${resolveFile(base, step.run.options).path}/`;
  return path
    .slice(path.startsWith(prefix) ? prefix.length : 0)
    .replace(/^(s3:|[a-z]:)?[\\/]+/i, '');
}

async function pack(step: ZipStep, source: FileRef, archive: FileRef, name: string): Promise<void> {
  const { appends, createsFolder, afterwards } = step.settings;
  if (source.url === archive.url) throw failed(`${source.path} cannot be packed into itself`);
  if (!createsFolder && archive.localPath && !(await archive.parent().stat())) {
    throw failed(`the folder ${archive.parent().path} does not exist`);
  }
  const kept = (await fileExists(archive)) && appends ? await readArchive(archive) : [];
  if (kept.some((member) => member.name === name)) {
    const cause = `${archive.path} holds ${name} already`;
    if (afterwards === 'delete') throw failed(cause);
    return step.log.warn(`${cause}, and keeps that file`);
  }
  const added = { ...(await source.stat())!, name, open: () => source.read() };
  await writeArchive(archive, [...kept, added], BEST_COMPRESSION);
}
