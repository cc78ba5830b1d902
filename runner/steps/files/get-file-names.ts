import { choice, flag, text } from '../../kettle/settings.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { failed } from '../../errors.js';
import { addedField, detailsOf, permissionsOf } from './file-details.js';
import { findFiles, requireFiles, textsOf } from './file-list.js';
import {
  LISTING_LIMIT,
  LISTING_SETTINGS,
  listingsByRow,
  rowNumberFields,
  writeListings,
} from './listing.js';

const KINDS = { all_files: 'any', only_files: 'file', only_folders: 'folder' } as const;

export default defineStep({
  ids: ['GetFileNames'],
  summary: 'Writes a row of details for each file or folder that matches its masks.',
  limits: [LISTING_LIMIT],
  settings: {
    ...LISTING_SETTINGS,
    kind: choice('filter/filterfiletype', KINDS, 'any'),
    allowsNoFiles: flag('doNotFailIfNoFile'),
    needsFiles: flag('raiseAnExceptionIfNoFile'),
    addsToResult: flag('isaddresult'),
    takesNames: flag('filefield'),
    nameField: text('filename_Field'),
    maskField: text('wildcard_Field'),
    excludeMaskField: text('exclude_wildcard_Field'),
    includesSubfolders: flag('dynamic_include_subfolders'),
  },
  fields: ({ settings, name, input }) =>
    (settings.takesNames ? input : Layout.EMPTY).append([
      ...['filename', 'short_filename', 'path', 'type'].map((one) =>
        addedField(one, 'String', name, 500),
      ),
      ...['exists', 'ishidden', 'isreadable', 'iswriteable'].map((one) =>
        addedField(one, 'Boolean', name),
      ),
      addedField('lastmodifiedtime', 'Date', name),
      addedField('size', 'Integer', name),
      ...['extension', 'uri', 'rooturi'].map((one) => addedField(one, 'String', name)),
      ...rowNumberFields(settings, name),
    ]),
  async initialise(step) {
    const { takesNames, files, kind, allowsNoFiles, needsFiles } = step.settings;
    if (takesNames) return [];
    const list = await findFiles(step, files, kind);
    if (list.files.length > 0) return requireFiles(list);
    if (allowsNoFiles) return [];
    if (needsFiles) throw failed('no file matches its list of files');
    return requireFiles(list);
  },
  run(step, entries) {
    const { takesNames, kind, addsToResult, includesSubfolders } = step.settings;
    const { nameField, maskField, excludeMaskField } = step.settings;
    const byRow = listingsByRow(step, (batch) => {
      const nameOf = textsOf(batch, nameField);
      const masks = [maskField, excludeMaskField].map((field) =>
        field ? textsOf(batch, field) : () => '',
      );
      return async (row) => {
        const [name, mask, excludeMask] = [nameOf, ...masks].map((read) =>
          step.variables.expand(read(row)),
        );
        return (await findFiles(step, [{ name, mask, excludeMask, includesSubfolders }], kind))
          .files;
      };
    });
    return writeListings(step, takesNames ? byRow : [{ leading: [], entries }], async (entry) => {
      const { file } = entry;
      if (addsToResult) step.addResultFile(file.url);
      const { shortName, folder, isHidden, modified, size, extension, uri, rootUri } = detailsOf(
        file,
        entry,
      );
      const state = [entry.kind, true, isHidden, ...(await permissionsOf(file))];
      return [file.path, shortName, folder, ...state, modified, size, extension, uri, rootUri];
    });
  },
});
