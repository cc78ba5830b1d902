import { derived, expanded, flag, group, list, noEffect, text } from '../../../kettle/settings.js';
import type { Settings } from '../../../kettle/settings.js';
import { childReference } from '../child.js';

export interface Rename {
  from: string;
  to: string;
}

const renames = (path: string, from: string, to: string) =>
  list(path, group({ from: text(from), to: text(to) }));

/** Rows flow from `source` to `target`: into the child for an input, and out of it for an output. */
const connection = group({
  source: text('input_step'),
  target: text('output_step'),
  renamesBack: flag('rename_on_output'),
  renames: renames('connector', 'parent', 'child'),
  unused: noEffect('main_path', 'description'),
});

export type Connection = ReturnType<typeof connection.read>;

/** Kettle 2 had one input and one output, and listed only their renames. */
function connections(side: 'input' | 'output', from: string, to: string) {
  const forms = group({
    listed: list(`mappings/${side}/mapping`, connection),
    old: renames(`${side}/connector`, from, to),
  });
  return derived(forms, ({ listed, old }): Connection[] =>
    old.length === 0
      ? listed
      : [{ source: '', target: '', renamesBack: false, renames: old, unused: undefined }],
  );
}

export const MAPPING_SETTINGS = {
  reference: childReference,
  inputs: connections('input', 'field', 'mapping'),
  outputs: connections('output', 'mapping', 'field'),
  parameters: list(
    'mappings/parameters/variablemapping',
    group({ name: text('variable'), value: expanded('input') }),
  ),
  inherits: flag('mappings/parameters/inherit_all_vars'),
  unused: noEffect('allow_multiple_input', 'allow_multiple_output'),
};

export type MappingSettings = Settings<typeof MAPPING_SETTINGS>;
