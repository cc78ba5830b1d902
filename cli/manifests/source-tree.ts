import fs from 'node:fs';
import path from 'node:path';
import type { EtlJobSpec } from '../../operator/api/etljob-spec.js';
import type { EtlRepositorySpec } from '../../operator/api/etlrepository.js';
import { cannotLoad } from '../../runner/errors.js';
import { placeIn } from '../../runner/pod/source/fetch.js';
import { contentOf, type Manifest } from './documents.js';

/** All that a check reads. */
const READ = /\.(ktr|kjb|xml|properties)$/i;

interface SourceRequest {
  spec: EtlJobSpec;
  manifest: Manifest;
  all: Manifest[];
  /** The folder that the user says is the tree. */
  folder?: string;
}

/** Puts the source tree into `target`, and gives the folder that it came from, if one did. */
export function laySourceTree(request: SourceRequest, target: string): string | undefined {
  fs.mkdirSync(target);
  const files = filesInManifests(request);
  for (const [name, content] of files ?? []) layFile(target, name, content);
  if (files) return undefined;
  const folder = request.folder ?? findTree(request);
  if (!fs.existsSync(folder)) throw cannotLoad('no such folder', { file: folder });
  copyKettleFiles(folder, target);
  return folder;
}

export function layFile(folder: string, name: string, content: string | Buffer): void {
  const file = placeIn(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // It may be a link, which must not be written through.
  fs.rmSync(file, { force: true });
  fs.writeFileSync(file, content);
}

function filesInManifests({ spec, all }: SourceRequest): [string, string | Buffer][] | undefined {
  const { inline, configMap } = spec.source;
  if (inline) return Object.entries(inline);
  const content = configMap && contentOf({ kind: 'configMap', name: configMap.name }, all);
  if (!content || !configMap.items) return content && [...content];
  return configMap.items.map(({ key, path: name }) => {
    if (!content.has(key)) throw cannotLoad(`the ConfigMap ${configMap.name} has no key ${key}`);
    return [name, content.get(key)!];
  });
}

/** A manifest usually lies in the checkout that it names. */
function findTree({ spec, manifest, all }: SourceRequest): string {
  const { git, repositoryRef } = spec.source;
  const repository = all.find(
    (one) => one.kind === 'EtlRepository' && one.name === repositoryRef?.name,
  );
  const followed = repository?.object.spec as EtlRepositorySpec | undefined;
  const inside = (git ?? followed?.git ?? followed?.flux)?.path ?? '';
  for (let folder = path.resolve(path.dirname(manifest.file)); ; folder = path.dirname(folder)) {
    const tree = path.join(folder, inside);
    if (fs.existsSync(path.join(tree, spec.file))) return path.relative('.', tree) || '.';
    if (folder === path.dirname(folder)) break;
  }
  const wanted = path.join(inside, spec.file);
  throw cannotLoad(`${wanted} is in no folder around the manifest; name the tree with --source`);
}

function copyKettleFiles(folder: string, target: string): void {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const [from, to] = [folder, target].map((one) => path.join(one, entry.name));
    if (entry.isDirectory() && !['.git', 'node_modules'].includes(entry.name)) {
      fs.mkdirSync(to);
      copyKettleFiles(from, to);
    } else if (entry.isSymbolicLink()) {
      fs.symlinkSync(fs.readlinkSync(from), to);
    } else if (entry.isFile() && READ.test(entry.name)) {
      fs.copyFileSync(from, to);
    }
  }
}
