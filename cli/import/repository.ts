import path from 'node:path';
import { SaxesParser } from 'saxes';
import { cannotLoad, locate, messageOf } from '../../runner/errors.js';
import { EXTENSIONS } from '../../runner/job/resolve-reference.js';
import { parseXml } from '../../runner/kettle/parse-xml.js';
import type { FileKind } from '../../runner/kettle/reference.js';
import type { XmlElement } from '../../runner/kettle/xml.js';
import { LIMITS } from '../../runner/limits.js';
import { markedEncoding, readInput } from './read-input.js';
import { writeTree } from './write-tree.js';

const HEADER = '<?xml version="1.0" encoding="UTF-8"?>\n';

export interface RepositoryFlags {
  out: string;
  force?: boolean;
}

interface Exported {
  kind: FileKind;
  line: number;
  xml: string;
}

export function importRepository(file: string, { out, force }: RepositoryFlags): void {
  let unpacked;
  try {
    unpacked = unpackExport(decode(readInput(file, LIMITS.wholeFileBytes)));
  } catch (error) {
    throw locate(error, { file });
  }
  const { files, notes } = unpacked;
  writeTree(out, files, force);
  for (const note of notes) console.log(note);
  const jobs = [...files.keys()].filter((name) => name.endsWith(EXTENSIONS.job)).length;
  console.log(`Wrote ${jobs} .kjb and ${files.size - jobs} .ktr files to ${out}`);
  console.log(`Next: samovar check ${out} --repository-root ${out}`);
}

function decode(bytes: Buffer): string {
  const declared = /^<\?xml[^>]*encoding=["']([^"']+)/.exec(bytes.toString('latin1', 0, 200));
  const encoding = markedEncoding(bytes) ?? declared?.[1] ?? 'UTF-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw cannotLoad(`it cannot be read as ${encoding}; name its encoding in its first line`);
  }
}

/** Each job and transformation, as it is in the export, at the path by which others call it. */
export function unpackExport(text: string): { files: Map<string, string>; notes: string[] } {
  const files = new Map<string, string>();
  const notes: string[] = [];
  const lines = new Map<string, number>();
  for (const { kind, line, xml } of splitExport(text)) {
    const root = parseXml(xml, kind);
    const file = pathOf(kind, root, line);
    // Git on macOS and Windows could keep only one of two that differ in letter case.
    const twin = lines.get(file.toLowerCase());
    if (twin) throw cannotLoad(`${file} has the name of the ${kind} at line ${twin}`, { line });
    lines.set(file.toLowerCase(), line);
    files.set(file, `${HEADER}${xml}\n`);
    notes.push(...concernsOf(root).map((concern) => `${file}: ${concern}`));
  }
  if (files.size === 0) throw cannotLoad('the export has no job and no transformation');
  return { files, notes };
}

/** It builds no tree, since an export can be hundreds of files long. */
function splitExport(text: string): Exported[] {
  const parser = new SaxesParser();
  const found: Exported[] = [];
  let depth = 0;
  let start = { offset: 0, line: 0 };
  parser.on('doctype', () => {
    throw cannotLoad('a DOCTYPE is refused, since it can declare entities', { line: parser.line });
  });
  parser.on('error', (error) => {
    const cause = messageOf(error).replace(/^\d+:\d+: /, '');
    throw cannotLoad(`not well-formed XML: ${cause}`, { line: parser.line });
  });
  parser.on('opentag', ({ name }) => {
    const { position, line } = parser;
    if (++depth === 3) start = { offset: text.lastIndexOf('<', position - 1), line };
    if (depth === 1 && name !== 'repository') {
      throw cannotLoad(`the root element is <${name}>, not <repository>`, { line });
    }
  });
  parser.on('closetag', ({ name }) => {
    if (depth-- !== 3 || (name !== 'job' && name !== 'transformation')) return;
    found.push({ kind: name, line: start.line, xml: text.slice(start.offset, parser.position) });
  });
  parser.write(text).close();
  return found;
}

/** As in `resolveReference`, either slash parts folders, and `..` stops at the root. */
function pathOf(kind: FileKind, root: XmlElement, line: number): string {
  const about = kind === 'job' ? root : root.find('info');
  if (!about?.text('name')) throw cannotLoad(`the ${kind} has no name`, { line });
  const name = `/${about.text('directory')}/${about.text('name')}${EXTENSIONS[kind]}`;
  return path.posix.normalize(name.replaceAll('\\', '/')).slice(1);
}

function concernsOf(root: XmlElement): string[] {
  const byId = [...root.all('entries/entry'), ...root.all('step')].filter(
    (one) =>
      one.text('specification_method') === 'rep_ref' &&
      ['filename', 'transname', 'jobname', 'trans_name', 'job_name'].every((tag) => !one.text(tag)),
  );
  const withPassword = root.all('connection').filter((one) => {
    return !/^(Encrypted ?)?$|\$\{|%%/.test(one.text('password'));
  });
  return [
    ...byId.map(
      (one) =>
        `"${one.text('name')}" calls by object id, which an export loses; name what it calls`,
    ),
    ...withPassword.map(
      (one) => `the connection "${one.text('name')}" holds a password; keep it out of Git`,
    ),
  ];
}
