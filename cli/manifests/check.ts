import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { EtlJobSpec } from '../../operator/api/etljob-spec.js';
import { commandsOf } from '../../operator/pods/assignment.js';
import { checkingHost, type CheckedFile } from '../../runner/check/check.js';
import { toFinding } from '../../runner/check/findings.js';
import { formatCheckReport } from '../../runner/check/format.js';
import { checkPodRun, errorUnless } from '../../runner/check/pod-run.js';
import { surveyRun, type RunSurvey } from '../../runner/check/run-survey.js';
import { cannotLoad, SamovarError } from '../../runner/errors.js';
import { findEntryOrCommand } from '../../runner/pod/command/find-entry.js';
import { FOLDERS, RUN_ROOT } from '../../runner/pod/layout.js';
import type { CheckFlags } from '../check.js';
import { readManifests, type Manifest } from './documents.js';
import { laySourceTree } from './source-tree.js';
import { readRunSpec, type Fault } from './spec.js';
import { asInPod, stageSurroundings } from './stage.js';

/** Checks each EtlJob and EtlSchedule in the files, prints the findings, and tells if all can run. */
export async function checkManifests(paths: string[], flags: CheckFlags): Promise<boolean> {
  const { param, connection, mapPath, repositoryRoot, strictConnections } = flags;
  if (param ?? connection ?? mapPath ?? repositoryRoot ?? strictConnections) {
    throw new SamovarError(
      'Usage',
      'a manifest is checked as it stands; put such settings in its spec',
    );
  }
  const other = paths.find((one) => !/^-$|\.ya?ml$/i.test(one));
  if (other) throw new SamovarError('Usage', `${other} is not a manifest; check it by itself`);
  const all = (await Promise.all(paths.map(readManifests))).flat();
  const manifests = [];
  for (const one of all.filter(({ kind }) => kind === 'EtlJob' || kind === 'EtlSchedule')) {
    const files = await checkManifest(one, all, flags.source);
    const runnable = files.every((file) => file.runnable);
    manifests.push({ kind: one.kind, name: one.name, runnable, files });
  }
  if (manifests.length === 0)
    throw cannotLoad(`there is no EtlJob or EtlSchedule in ${paths.join(', ')}`);
  const texts = manifests.map(({ kind, name, runnable, files }) => {
    const findings = formatCheckReport({ files, blockers: [], jobs: [] });
    return `${findings}\nThe ${kind} ${name} ${runnable ? 'can' : 'cannot'} run.`;
  });
  console.log(
    flags.format === 'json' ? JSON.stringify({ manifests }, null, 2) : texts.join('\n\n'),
  );
  return manifests.every(({ runnable }) => runnable);
}

export async function checkManifest(manifest: Manifest, all: Manifest[], folder?: string) {
  const { spec, at, faults } = readRunSpec(manifest);
  if (!spec) return [toCheckedFile(manifest, faults)];
  const root = await fs.realpath(await fs.mkdtemp(path.join(os.tmpdir(), 'samovar-check-')));
  const source = path.join(root, FOLDERS.source);
  try {
    const origin = laySourceTree({ spec, manifest, all, folder }, source);
    const { run, files } = await asInPod(root, async () => {
      await fs.access(spec.file).catch(() => {
        throw cannotLoad(`the source has no file ${spec.file}`);
      });
      const { pod, environment } = stageSurroundings(spec, all, root);
      const findEntry = findEntryOrCommand(commandsOf(spec));
      const host = { ...checkingHost({ options: pod.options }), findEntry, environment };
      const run = await surveyRun(path.resolve(spec.file), spec.parameters ?? {}, host);
      return { run, files: checkPodRun(run, pod) };
    });
    const mismatches = findMismatches(spec, run, files);
    faults.push(...mismatches.map((one) => ({ ...one, path: [...at, ...one.path] })));
    const unstage = (file: CheckedFile): CheckedFile => ({
      ...file,
      path: file.path.replace(`${source}/`, () => (origin ? path.join(origin, '/') : '')),
      findings: file.findings.map((one) => ({
        ...one,
        message: one.message.replaceAll(root, RUN_ROOT),
      })),
    });
    return [toCheckedFile(manifest, faults), ...files.map(unstage)];
  } catch (error) {
    if (!(error instanceof SamovarError)) throw error;
    const message = [error.place.file, error.message].filter(Boolean).join(': ');
    return [
      toCheckedFile(manifest, [
        ...faults,
        { path: at, message: message.replaceAll(root, RUN_ROOT) },
      ]),
    ];
  } finally {
    await fs.rm(root, { recursive: true });
  }
}

/** Where the spec names something that the files do not have. */
function findMismatches(spec: EtlJobSpec, { surveys, refusal }: RunSurvey, files: CheckedFile[]) {
  const [top] = surveys;
  if (!top.root) return [];
  const faults: Fault[] = [];
  const warn = (message: string, ...path: PropertyKey[]) =>
    faults.push({ path, message, isWarning: true });
  const given = spec.parameters ?? {};
  const declared = top.parameters.map(({ name }) => name);
  for (const name of Object.keys(given).filter((one) => !declared.includes(one))) {
    warn(
      `it has no effect: ${spec.file} declares ${declared.join(', ') || 'none'}`,
      'parameters',
      name,
    );
  }
  for (const { name, defaultValue } of top.parameters) {
    if (!given[name] && !defaultValue) warn('it has no value and no default', 'parameters', name);
  }
  const parts = new Set(surveys.flatMap((survey) => survey.parts.map(({ name }) => name)));
  for (const [index, { name }] of (spec.entries ?? []).entries()) {
    if (!parts.has(name) && name !== path.basename(spec.file))
      warn(`no entry is named "${name}"`, 'entries', index);
  }
  for (const [index, { step }] of (spec.guards ?? []).entries()) {
    if (!parts.has(step)) warn(`no step is named "${step}"`, 'guards', index);
  }
  // Whatever else would stop the run before it starts.
  if (refusal && files.every(({ runnable }) => runnable))
    faults.push({ path: [], message: refusal.cause });
  return faults;
}

function toCheckedFile({ file, lineOf }: Manifest, faults: Fault[]): CheckedFile {
  const findings = faults.map(({ path, message, isWarning }) => {
    const text = `${path.join('.')}: ${message}`;
    const remark = { code: 'bad-manifest', step: null, line: lineOf(path), message: text } as const;
    return isWarning ? toFinding(remark) : errorUnless([], remark);
  });
  return { path: file, runnable: faults.every(({ isWarning }) => isWarning), findings };
}
