import { failed } from '../../errors.js';
import { readWholeFile } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import { parseProperties } from '../../kettle/properties.js';
import { expanded, flag, group, list, parsed, text } from '../../kettle/settings.js';
import type { VariableScope } from '../../kettle/variables.js';

const SCOPES: Record<string, VariableScope> = {
  CURRENT_JOB: 'parent-job',
  PARENT_JOB: 'grand-parent-job',
  ROOT_JOB: 'root-job',
};

const scope = (tag: string) => parsed(tag, (code) => SCOPES[code.toUpperCase()] ?? 'jvm');

export default defineEntry({
  ids: ['SET_VARIABLES'],
  summary: 'Sets variables from a list and from a properties file.',
  departures: [
    'When it runs again in a loop, it does not first empty the variables that it set last time.',
  ],
  settings: {
    expands: flag('replacevars'),
    file: expanded('filename'),
    fileScope: scope('file_variable_type'),
    listed: list(
      'fields/field',
      group({
        name: text('variable_name'),
        value: text('variable_value'),
        scope: scope('variable_type'),
      }),
    ),
  },
  sets: ({ settings, variables }) =>
    settings.listed.map(({ name, value }) => [name, variables.expand(value)]),
  async run(entry) {
    const { expands, file, fileScope, listed } = entry.settings;
    const expand = (text: string) => (expands ? entry.variables.expand(text) : text);
    const hasParent = entry.assignment.callers.length + (entry.host.parentJobs ?? 0) > 0;
    const set = (name: string, value: string | null, scope: VariableScope) => {
      entry.setVariable(expand(name), value && expand(value), scope);
      if (scope === 'grand-parent-job' && !hasParent) {
        throw failed(`the variable ${name} cannot be set in the parent job, since there is none`);
      }
    };
    if (file !== '') {
      const content = new TextDecoder().decode(
        await readWholeFile(resolveFile(file, entry.options)),
      );
      for (const [name, value] of parseProperties(content)) set(name, value, fileScope);
    }
    for (const { name, value, scope } of listed) {
      if (name !== '') set(name, value || null, scope);
    }
    return true;
  },
});
