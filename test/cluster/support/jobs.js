export { kjb } from '../../support/kettle-xml.js';

export const ONE_POD = { placement: { entries: 'SinglePod' } };

/** The spec of an EtlJob whose job is `main.kjb`. */
export function inlineJob(job, spec, otherFiles) {
  return { source: { inline: { 'main.kjb': job, ...otherFiles } }, file: 'main.kjb', ...spec };
}

export function shell(name, script, rest) {
  return { name, type: 'SHELL', insertScript: true, script: `#!/bin/sh\n${script}\n`, ...rest };
}

export function log(name, logmessage = name, rest = {}) {
  return { name, type: 'WRITE_TO_LOG', loglevel: 'Basic', logsubject: name, logmessage, ...rest };
}

export function setVariable(name, variable_name, variable_value) {
  const field = { variable_name, variable_value, variable_type: 'ROOT_JOB' };
  return { name, type: 'SET_VARIABLES', replacevars: true, fields: { field } };
}

export function call(name, file, rest) {
  const type = file.endsWith('.kjb') ? 'JOB' : 'TRANS';
  return { name, type, filename: `\${Internal.Entry.Current.Directory}/${file}`, ...rest };
}

export function generator(name, limit) {
  const field = { name: 'text', type: 'String', nullif: 'some text' };
  return { name, type: 'RowGenerator', limit, fields: { field } };
}

export function delay(name, milliseconds) {
  return { name, type: 'Delay', timeout: milliseconds, scaletime: 'milliseconds' };
}
