import { derived, expanded, flag, group, integer, text } from '../../../kettle/settings.js';
import { Layout } from '../../../rows/layout.js';
import type { LayoutContext } from '../../../transformation/declaration.js';
import { addedField, fileDetailsSetting } from '../../files/file-details.js';
import { fileListSetting } from '../../files/file-list.js';
import type { InputField } from '../repeat.js';

/** Where a JSON, XML or YAML step finds its documents, and what it adds to their rows. */
export function sourceSetting(fieldTag: string, removalTag: string | [] = []) {
  const parts = group({
    files: fileListSetting(),
    isInField: flag('IsInFields'),
    field: text(fieldTag),
    namesFile: flag('IsAFile'),
    namesUrl: flag('readurl'),
    removesField: flag(removalTag),
    skipsEmpty: flag('IsIgnoreEmptyFile'),
    allowsNoFile: flag('doNotFailIfNoFile'),
    addsToResult: flag('addresultfile'),
    limit: integer('limit', 0),
    includesFile: flag('include'),
    fileField: expanded('include_field'),
    includesRowNumber: flag('rownum'),
    rowNumberField: expanded('rownum_field'),
    details: fileDetailsSetting(),
  });
  return derived(parts, (all) => ({ ...all, removesField: all.removesField && all.isInField }));
}

export interface DocumentSettings {
  source: ReturnType<ReturnType<typeof sourceSetting>['read']>;
  columns: readonly InputField[];
}

export function documentLayout(context: LayoutContext<DocumentSettings>): Layout {
  const { settings, name, input, variables } = context;
  const { source, columns } = settings;
  const removed = source.removesField ? input.indexOf(source.field) : -1;
  const leading = source.isInField ? input.fields.filter((_, index) => index !== removed) : [];
  return new Layout(leading).append([
    ...columns.map(({ field }) => ({ ...field, name: variables.expand(field.name), origin: name })),
    ...(source.includesFile ? [addedField(source.fileField, 'String', name, 250)] : []),
    ...(source.includesRowNumber ? [addedField(source.rowNumberField, 'Integer', name)] : []),
    ...source.details.fields(name),
  ]);
}
