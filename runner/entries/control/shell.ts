import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { runProgram } from '../../clients/program.js';
import { failed } from '../../errors.js';
import { resolveFile } from '../../files/resolve.js';
import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { rowsAsText } from '../../job/result-rows.js';
import { expanded, flag, type Settings } from '../../kettle/settings.js';
import type { Logger } from '../../telemetry/log.js';
import { requireFolder } from '../files/selection.js';
import { currentRow, listedArguments } from './call.js';
import { logFile, withOwnLog } from './log-file.js';

const settings = {
  isInline: flag('insertScript'),
  script: expanded('script'),
  file: expanded('filename'),
  folder: expanded('work_directory'),
  perRow: flag('exec_per_row'),
  argumentsFromRows: flag('arg_from_previous'),
  arguments: listedArguments,
  logFile,
};

type ShellEntry = Entry<Settings<typeof settings>>;

export default defineEntry({
  ids: ['SHELL'],
  summary:
    'Runs a script or a program, with the variables in its environment. Exit status 0 is true.',
  limits: ['It needs a POSIX system: Windows batch scripts do not run.'],
  departures: [
    'A script runs even if it is not marked as executable.',
    'An argument from a row is passed as it is; Kettle adds quotes to one that holds a space.',
  ],
  settings,
  writes: true,
  flow: ({ perRow }) => ({ perRow: perRow || undefined }),
  run: (entry) =>
    withOwnLog(entry, async (log) => {
      const status = await withScript(entry, (file) => execute(entry, file, log));
      Object.assign(entry.result, { exitStatus: status, entryNumber: entry.assignment.number });
      if (status !== 0) throw failed(`the script ended with exit status ${status}`);
      return true;
    }),
});

function localPath(name: string, { options }: Entry): string {
  const file = resolveFile(name, options);
  if (file.localPath === undefined) throw failed(`${file.url} is not a local path`);
  return file.localPath;
}

async function withScript(
  entry: ShellEntry,
  use: (file: string) => Promise<number>,
): Promise<number> {
  const { isInline, script, file } = entry.settings;
  if (!isInline) return use(localPath(file, entry));
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'samovar-shell-'));
  try {
    const inline = path.join(folder, 'script');
    await fs.writeFile(inline, script.replaceAll('\r\n', '\n'));
    return await use(inline);
  } finally {
    await fs.rm(folder, { recursive: true, force: true });
  }
}

/** A file from a ConfigMap or from Windows is not executable, so its first line is read here. */
async function commandFor(file: string): Promise<string[]> {
  if (/\.(bat|cmd)$/i.test(file)) throw failed(`${file} is a Windows batch script, and cannot run`);
  const { mode } = await fs
    .stat(file)
    .catch(() => Promise.reject(failed(`there is no script ${file}`)));
  if (mode & 0o111) return [file];
  const line = /^#![ \t]*(\S+)[ \t]*(.*)/.exec(await fs.readFile(file, 'utf8'));
  return [
    ...(line
      ?.slice(1)
      .map((word) => word.trim())
      .filter(Boolean) ?? ['/bin/sh']),
    file,
  ];
}

function argumentsOf(entry: ShellEntry): string[] {
  if (!entry.settings.argumentsFromRows) return entry.settings.arguments;
  const row = currentRow(entry);
  return rowsAsText(row ? [row] : entry.result.rows).flatMap((texts) =>
    texts.map((text) => text ?? ''),
  );
}

async function execute(entry: ShellEntry, file: string, log: Logger): Promise<number> {
  const { folder } = entry.settings;
  const cwd = folder.trim() === '' ? process.cwd() : localPath(folder, entry);
  await requireFolder(resolveFile(cwd, {}), false);
  const command = [...(await commandFor(file)), ...argumentsOf(entry)];
  const env = { ...process.env, ...entry.variables.toRecord() };
  const { status } = await runProgram(command, { cwd, env, signal: entry.signal }, (out, err) => {
    createInterface(out).on('line', (line) => log.basic(`(stdout) ${line}`));
    createInterface(err).on('line', (line) => log.error(`(stderr) ${line}`));
  });
  return status;
}
