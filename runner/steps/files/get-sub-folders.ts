import { expanded, flag } from '../../kettle/settings.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { addedField, detailsOf, permissionsOf } from './file-details.js';
import { findFiles, requireFiles, textsOf, type FileSelector } from './file-list.js';
import {
  LISTING_LIMIT,
  LISTING_SETTINGS,
  listingsByRow,
  rowNumberFields,
  writeListings,
} from './listing.js';

export default defineStep({
  ids: ['GetSubFolders'],
  summary: 'Writes a row of details for each folder below the given ones, at any depth.',
  limits: [LISTING_LIMIT],
  settings: {
    ...LISTING_SETTINGS,
    takesNames: flag('foldername_dynamic'),
    nameField: expanded('foldername_field'),
  },
  fields: ({ settings, name, input }) =>
    (settings.takesNames ? input : Layout.EMPTY).append([
      ...['folderName', 'short_folderName', 'path'].map((one) =>
        addedField(one, 'String', name, 500),
      ),
      ...['ishidden', 'isreadable', 'iswriteable'].map((one) => addedField(one, 'Boolean', name)),
      addedField('lastmodifiedtime', 'Date', name),
      ...['uri', 'rooturi'].map((one) => addedField(one, 'String', name)),
      addedField('childrens', 'Integer', name),
      ...rowNumberFields(settings, name),
    ]),
  async run(step) {
    const { takesNames, nameField, files } = step.settings;
    const listings = takesNames
      ? listingsByRow(step, (batch) => {
          const nameOf = textsOf(batch, nameField);
          return (row) => foldersBelow(step, [{ name: step.variables.expand(nameOf(row)) }]);
        })
      : [{ leading: [], entries: await foldersBelow(step, files) }];
    await writeListings(step, listings, async (entry) => {
      const { file } = entry;
      const { shortName, folder, isHidden, modified, uri, rootUri } = detailsOf(file, entry);
      const state = [isHidden, ...(await permissionsOf(file))];
      const childCount = (await file.list()).length;
      return [file.path, shortName, folder, ...state, modified, uri, rootUri, childCount];
    });
  },
});

async function foldersBelow(step: Step, selectors: FileSelector[]) {
  const deep = selectors.map(({ name, isRequired }) => ({
    name,
    isRequired,
    includesSubfolders: true,
  }));
  return requireFiles(await findFiles(step, deep, 'folder')).filter(
    ({ kind }) => kind === 'folder',
  );
}
