import fs from 'node:fs/promises';
import path from 'node:path';
import type { Assignment, RunSettings } from '../../proto/generated/samovar/v1/control_pb.js';
import { loadEnvironment } from '../kettle/environment.js';
import type { VariableValues } from '../kettle/variables.js';
import type { RunOptions } from '../options.js';
import { OBJECT_NAMES, type RunObjects } from '../transport/control/run-objects.js';
import { Carrier } from './carry/carrier.js';
import type { Manifest } from './carry/manifest.js';
import { FOLDERS, RUN_ROOT, SOURCE_ROOT } from './layout.js';
import { mountedFiles } from './secrets.js';
import { unpackBundle } from './source/bundle.js';

/** The run root of this pod: the source, then earlier pods' files, then those from Secrets. */
export class Workplace {
  readonly #objects: RunObjects;
  readonly #carrier: Carrier;
  #isSetUp = false;

  constructor(objects: RunObjects) {
    this.#objects = objects;
    this.#carrier = new Carrier(RUN_ROOT, objects);
  }

  /** A pod that takes several attempts has every file already, since it made them all. */
  async enter({ settings, carriedFiles, work }: Assignment): Promise<void> {
    const { workspace, laidFiles } = settings!;
    const manifest = carriedFiles ? await this.#objects.getJson<Manifest>(carriedFiles) : [];
    if (!this.#isSetUp) {
      for (const folder of [FOLDERS.source, FOLDERS.home]) {
        await fs.mkdir(path.join(RUN_ROOT, folder), { recursive: true });
      }
      if (!workspace || work.case === 'prepare') {
        await unpackBundle(this.#objects, OBJECT_NAMES.source, SOURCE_ROOT);
      }
      await this.#carrier.restore(manifest);
      for (const [name, mounted] of Object.entries(laidFiles)) await lay(name, mounted);
      process.chdir(SOURCE_ROOT);
      this.#isSetUp = true;
    }
    if (!workspace) await this.#carrier.mark(manifest);
  }

  /** Stores what has changed since `enter`, and gives the names of the lists of it. */
  async leave(settings: RunSettings, task: string): Promise<string[]> {
    const changes = settings.workspace ? [] : await this.#carrier.storeChanges();
    if (changes.length === 0) return [];
    await this.#objects.putJson(`changes/${task}`, changes);
    return [`changes/${task}`];
  }
}

/** A link, so that a Secret's bytes are never carried and never on a workspace. */
async function lay(name: string, mounted: string): Promise<void> {
  const file = path.join(RUN_ROOT, name);
  if ((await fs.readlink(file).catch(() => undefined)) === mounted) return;
  await fs.mkdir(path.dirname(file), { recursive: true });
  await fs.rm(file, { force: true });
  await fs.symlink(mounted, file);
}

export async function readEnvironment(settings: RunSettings): Promise<VariableValues> {
  const mounted = [];
  for (const [name, file] of settings.variableFolders.flatMap(mountedFiles)) {
    mounted.push([name, await fs.readFile(file, 'utf8')] as const);
  }
  return loadEnvironment({ ...Object.fromEntries(mounted), ...settings.variables });
}

export async function readOptions(settings: RunSettings): Promise<RunOptions> {
  const connections = [];
  for (const [name, file] of Object.entries(settings.connections)) {
    connections.push([name, (await fs.readFile(file, 'utf8')).trim()] as const);
  }
  const options = JSON.parse(settings.optionsJson) as RunOptions;
  return { ...options, connections: Object.fromEntries(connections) };
}
