import { isMapped } from '../../files/resolve.js';
import { findConnection } from '../../kettle/connections.js';
import { decryptPassword } from '../../kettle/passwords.js';
import { sameName } from '../../kettle/transformation.js';
import type { XmlElement } from '../../kettle/xml.js';
import type { RunOptions } from '../../options.js';
import type { Remark } from '../findings.js';
import { remarkOn, textsOf, type Part, type Survey } from '../survey.js';

const VARIABLE = /\$\{.+\}|%%.+%%/;
const PASSWORD_TAG = /pass(word|phrase)$/i;
const PATH_TAG = /file|folder|dir|^name$/i;
const ABSOLUTE_PATH = /^(file:\/*)?([a-z]:[\\/]|\\\\\w|\/[^/\s]+\/)/i;
/** Those that Kettle has. An http: URL is left out, since some steps fetch it themselves. */
const OTHER_FILE_SYSTEM = /^(s?ftps?|hdfs|smb|webdav|ram|zip|jar|tar|t?gz|t?bz2):(?=[/$]|file:)/i;

/** What the shell and the runner's image have. */
const PROGRAMS_AT_HAND = new Set(
  `: . [ [[ awk basename bash break case cat cd chmod continue cp cut date dirname do done echo elif
  else esac exit export false fi find for git grep gunzip gzip head if ln local ls mkdir mv node printf
  pwd read return rm rmdir sed set sh sleep sort source ssh tail tar tee test then touch tr true uniq
  unset until wc while xargs xsltproc`.split(/\s+/),
);

/** Traps in what a file expects of the machine that it runs on. */
export function surroundingsTraps(survey: Survey, options: RunOptions): Remark[] {
  return [
    ...(survey.root?.all('connection').flatMap(connectionPasswords) ?? []),
    ...survey.parts.flatMap((part) => [
      ...partPasswords(part),
      ...pathTraps(part, options),
      ...missingConnections(part, survey, options),
      ...outsidePrograms(part, survey),
    ]),
  ];
}

function holdsPassword({ tag, content }: XmlElement): boolean {
  if (!PASSWORD_TAG.test(tag) || /^[YN]$/.test(content) || VARIABLE.test(content)) return false;
  return decryptPassword(content) !== '';
}

function connectionPasswords(connection: XmlElement): Remark[] {
  const message = `the connection "${connection.text('name')}" has its password in the file`;
  return textsOf(connection)
    .filter(holdsPassword)
    .map(({ line }) => ({ code: 'password-in-file', step: null, line, message }));
}

function partPasswords(part: Part): Remark[] {
  // The Mail step stores the name of a field there.
  if (part.type === 'Mail') return [];
  return textsOf(part.element)
    .filter(holdsPassword)
    .map(({ tag }) => remarkOn(part, 'password-in-file', `<${tag}> holds a password`));
}

function pathTraps(part: Part, options: RunOptions): Remark[] {
  // These are folders of a Kettle repository, not of a machine.
  const isInRepository = (tag: string) =>
    /^directory(_path)?$/.test(tag) && part.element.find('specification_method') !== undefined;
  const paths = textsOf(part.element)
    .filter(({ tag }) => PATH_TAG.test(tag) && !isInRepository(tag))
    .map(({ content }) => content)
    .filter((content) => !isMapped(content, options));
  return [...new Set(paths)].flatMap((name) => {
    const scheme = OTHER_FILE_SYSTEM.exec(name)?.[1];
    if (scheme)
      return remarkOn(part, 'unsupported', `files at "${scheme}:" URLs are not supported`);
    return ABSOLUTE_PATH.test(name) ? remarkOn(part, 'absolute-path', `it uses ${name}`) : [];
  });
}

function missingConnections(part: Part, survey: Survey, options: RunOptions): Remark[] {
  const isOverridden = (name: string) =>
    Object.keys(options.connections ?? {}).some((override) => sameName(override, name));
  return (survey.connections.get(part) ?? [])
    .filter((name) => name !== '' && !isOverridden(name))
    .filter((name) => !findConnection(name, survey.root!, survey.variables))
    .map((name) =>
      remarkOn(part, 'missing-connection', `nothing defines the connection "${name}"`),
    );
}

function outsidePrograms(part: Part, survey: Survey): Remark[] {
  const programs = programsOf(part, survey);
  if (programs.length === 0) return [];
  return [remarkOn(part, 'outside-program', `it runs ${[...new Set(programs)].join(', ')}`)];
}

function programsOf({ type, element }: Part, { parts }: Survey): string[] {
  const isOutside = (program: string) => !PROGRAMS_AT_HAND.has(program);
  if (type === 'SHELL') {
    if (!element.flag('insertScript')) return [element.text('filename')];
    return commandsOf(element.text('script')).filter(isOutside);
  }
  if (type !== 'ExecProcess') return [];
  const field = element.text('processfield');
  const commands = parts.flatMap((part) => writtenValues(part, field)).filter(Boolean);
  if (commands.length === 0) return [`the program that the field "${field}" names`];
  if (element.flag('argumentsInFields')) return commands.filter(isOutside);
  return commands.map((command) => command.trim().split(/\s+/)[0]).filter(isOutside);
}

/** The values that a step's own settings give to a field. */
function writtenValues({ type, element }: Part, name: string): string[] {
  const fields = element.all('fields/field');
  const index = fields.findIndex((field) => sameName(field.text('name'), name));
  if (index < 0) return [];
  if (type === 'Constant' || type === 'RowGenerator') return [fields[index].text('nullif')];
  if (type === 'GetVariable') return [fields[index].text('variable')];
  if (type !== 'DataGrid') return [];
  return element.all('data/line').map((line) => line.all('item').at(index)?.content ?? '');
}

/** The first word of each command, roughly: enough to name the programs. */
function commandsOf(script: string): string[] {
  const bare = script.replaceAll('\\\n', ' ').replace(/"[^"]*"|'[^']*'|^\s*#.*/gm, '""');
  const firstWord = /^(?:\s*(?:\w+=\S*|if|then|else|do|!)(?=\s))*\s*([\w./${}:\\-]+)(?=\s|$)/;
  return bare.split(/[\n;|&(`]/).flatMap((command) => {
    const word = firstWord.exec(command)?.[1] ?? '';
    return /[a-z]/i.test(word) ? word : [];
  });
}
