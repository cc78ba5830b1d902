import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { folderWith } from '../support/run.js';
import { listing, runEntries, treeOf } from './support.js';

const shell = (script, tags) => ({
  type: 'SHELL',
  insertScript: true,
  script,
  work_directory: 'C:',
  ...tags,
});
const SHOW_ARGUMENTS = 'printf "[%s]" "$@" >> out; echo >> out';

test('a script gets variables in its text and its environment', async () => {
  const set = {
    type: 'SET_VARIABLES',
    ...listing({ variable_name: 'WORD', variable_value: 'hello', variable_type: 'CURRENT_JOB' }),
  };
  const { root } = await runEntries([
    set,
    shell("echo '${WORD}' $WORD > out\r\necho end >> out\r\n"),
  ]);
  assert.deepEqual(treeOf(root), { out: 'hello hello\nend\n' });
});

test('its output is logged, and its exit status fails the entry', async () => {
  const { failure, log } = await runEntries(shell('echo one; echo two >&2; exit 3'));
  assert.match(failure.cause, /exit status 3/);
  assert.match(log, /\(stdout\) one/);
  assert.match(log, /\(stderr\) two/);
});

test('values from rows are arguments, and never commands', async () => {
  const rows = [
    ['a b', '$(touch made)'],
    ['; touch made', "'"],
  ];
  const perRow = await runEntries(
    shell(SHOW_ARGUMENTS, { arg_from_previous: true, exec_per_row: true }),
    { rows },
  );
  assert.deepEqual(treeOf(perRow.root), { out: "[a b][$(touch made)]\n[; touch made][']\n" });
  const once = await runEntries(shell(SHOW_ARGUMENTS, { arg_from_previous: true }), { rows });
  assert.deepEqual(treeOf(once.root), { out: "[a b][$(touch made)][; touch made][']\n" });
});

test('a file that is not executable runs with its listed arguments', async () => {
  const entry = {
    type: 'SHELL',
    filename: 'C:\\run.sh',
    work_directory: 'C:',
    argument0: 'a b',
    argument1: 'c',
  };
  const { root } = await runEntries(entry, {
    files: { 'run.sh': `#!/usr/bin/env sh\n${SHOW_ARGUMENTS}\n` },
  });
  assert.equal(treeOf(root).out, '[a b][c]\n');
});

test('an executable file with no interpreter line runs in sh', async () => {
  const root = folderWith();
  fs.writeFileSync(path.join(root, 'run'), 'echo ran > out\n', { mode: 0o755 });
  await runEntries({ type: 'SHELL', filename: 'C:/run', work_directory: 'C:' }, { root });
  assert.equal(treeOf(root).out, 'ran\n');
});

for (const [tags, cause] of [
  [{ filename: 'C:/absent.sh' }, /there is no script .*absent\.sh/],
  [{ filename: 'C:/run.bat' }, /run\.bat is a Windows batch script/],
  [shell('true', { work_directory: 'C:/absent' }), /the folder .*absent does not exist/],
]) {
  test(`SHELL fails: ${cause.source}`, async () => {
    const { failure } = await runEntries(
      { type: 'SHELL', ...tags },
      { files: { 'run.bat': '@echo off\r\n' } },
    );
    assert.match(failure.cause, cause);
  });
}

test('a stop ends the script and what it started', async () => {
  const root = folderWith();
  const stop = new AbortController();
  const running = runEntries(shell('sleep 600 & touch started; wait'), {
    root,
    signal: stop.signal,
  });
  while (!fs.existsSync(path.join(root, 'started'))) await setTimeout(10);
  stop.abort();
  // The entry waits for its output to close, which `sleep` would hold open.
  assert.equal((await running).isTrue, false);
});
