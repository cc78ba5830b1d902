import { unsupported } from '../errors.js';
import { derived, expanded, group, noEffect, text, type Setting } from './settings.js';
import type { VariableValues } from './variables.js';

export type FileKind = 'job' | 'transformation';

/** How one Kettle file names another: by its path, or by its folder and name in a repository. */
export type Reference =
  { kind: FileKind; path: string } | { kind: FileKind; directory: string; name: string };

/** A file that a step or an entry runs, as far as is known before the run. */
export interface Call {
  reference: Reference;
  /** The values for its parameters. */
  parameters?: VariableValues;
  /** The variables that it gets over those of its caller. */
  variables?: VariableValues;
  /** Its settings are not final, since metadata is injected into it. */
  isTemplate?: boolean;
}

/** The tags that name a called file, which differ between steps and entries. */
export function reference(
  kind: FileKind,
  tags: { name: string; directory: string },
): Setting<Reference> {
  const parts = group({
    method: text('specification_method'),
    path: expanded('filename'),
    name: expanded(tags.name),
    directory: expanded(tags.directory),
    objectId: noEffect(kind === 'job' ? 'job_object_id' : 'trans_object_id'),
  });
  return derived(parts, ({ method, path, name, directory }) => {
    if (name !== '' && (path === '' || method === 'rep_name')) return { kind, directory, name };
    if (path === '' && method === 'rep_ref') {
      throw unsupported(`a reference by repository object id is not supported: name the ${kind}`);
    }
    return { kind, path };
  });
}
