import fs from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { LineCounter, parseAllDocuments, isNode, type Document, type Tags } from 'yaml';
import type { Input } from '../../operator/pods/inputs.js';
import { cannotLoad, messageOf } from '../../runner/errors.js';

/** kubectl reads YAML 1.1, in which a bare `Y` is true, but it leaves dates as text. */
const AS_KUBECTL = {
  version: '1.1',
  customTags: (tags: Tags) =>
    tags.filter((tag) => typeof tag === 'string' || !tag.tag.endsWith(':timestamp')),
} as const;

type Texts = Record<string, string>;

export interface Manifest {
  file: string;
  kind: string;
  name: string;
  object: { spec?: unknown; data?: Texts; stringData?: Texts; binaryData?: Texts; sops?: unknown };
  /** The line of a field, or of the nearest one around it. */
  lineOf: (path: PropertyKey[]) => number;
}

/** Every object of a YAML file; `-` is standard input. */
export async function readManifests(file: string): Promise<Manifest[]> {
  const reading = file === '-' ? buffer(process.stdin) : fs.readFile(file);
  const bytes = await reading.catch((error: unknown) => {
    throw cannotLoad(messageOf(error), { file });
  });
  // PowerShell's `>` writes UTF-16, and kubectl reads it.
  const text = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, { ...AS_KUBECTL, lineCounter, prettyErrors: false });
  return documents.flatMap((document) => {
    const [error] = document.errors;
    if (error)
      throw cannotLoad(error.message, { file, line: lineCounter.linePos(error.pos[0]).line });
    type Header = { kind?: string; metadata?: { name?: string; generateName?: string } };
    const object = document.toJS() as (Manifest['object'] & Header) | null;
    if (!object?.kind) return [];
    const name = object.metadata?.name ?? object.metadata?.generateName ?? '';
    const lineOf = (path: PropertyKey[]) => lineCounter.linePos(offsetOf(document, path)).line;
    return { file, kind: object.kind, name, object, lineOf };
  });
}

function offsetOf(document: Document, path: PropertyKey[]): number {
  const node = document.getIn(path, true);
  return isNode(node) ? node.range![0] : offsetOf(document, path.slice(0, -1));
}

export function describeInput({ kind, name }: Input): string {
  return `the ${kind === 'secret' ? 'Secret' : 'ConfigMap'} ${name}`;
}

/** The keys of a Secret or ConfigMap, if it is among the manifests. */
export function contentOf({ kind, name }: Input, all: Manifest[]): Map<string, Buffer> | undefined {
  const wanted = kind === 'secret' ? 'Secret' : 'ConfigMap';
  const found = all.find((one) => one.kind === wanted && one.name === name);
  if (!found || found.object.sops) return undefined;
  const { data, stringData, binaryData } = found.object;
  const [encoded, plain] = kind === 'secret' ? [data, stringData] : [binaryData, data];
  const decode = (texts: Texts | undefined, encoding: BufferEncoding) =>
    Object.entries(texts ?? {}).map(
      ([key, text]) => [key, Buffer.from(String(text), encoding)] as const,
    );
  return new Map([...decode(encoded, 'base64'), ...decode(plain, 'utf8')]);
}
