import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import os from 'node:os';
import { createInterface } from 'node:readline';
import type { Command } from '../../../proto/generated/samovar/v1/control_pb.js';
import { failed } from '../../errors.js';
import { defineEntry, type EntryDeclaration } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { SOURCE_ROOT } from '../layout.js';
import { RELAY_SCRIPT, SIDECAR_FILES } from './sidecar.js';

/** What runs in place of an entry that the EtlJob gives a command. */
export function commandEntry({ words, hasOwnImage }: Omit<Command, '$typeName'>): EntryDeclaration {
  return defineEntry({
    ids: ['samovar.command'],
    summary: 'Runs a program, with the variables in its environment. Exit status 0 is true.',
    settings: {},
    isStandIn: true,
    writes: true,
    async run(entry) {
      await fs.writeFile(SIDECAR_FILES.script, scriptFor(words, entry));
      const status = await (hasOwnImage
        ? runInSidecar(entry)
        : runShell([SIDECAR_FILES.script], entry));
      Object.assign(entry.result, { exitStatus: status, entryNumber: entry.assignment.number });
      if (status !== 0) throw failed(`the command ended with exit status ${status}`);
      return true;
    },
  });
}

/** Each word stays one word, whatever its variables hold. */
function scriptFor(words: string[], { variables }: Entry): string {
  const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
  const exported = Object.entries(variables.toRecord())
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
    .map(([name, value]) => `export ${name}=${quote(value)}`);
  const command = words.map((word) => quote(variables.expand(word))).join(' ');
  return [...exported, `cd ${SOURCE_ROOT} && exec ${command} 2>&1\n`].join('\n');
}

async function runInSidecar(entry: Entry): Promise<number> {
  await runShell(['-c', RELAY_SCRIPT], entry);
  const status = await fs.readFile(SIDECAR_FILES.status, 'utf8').catch(() => {
    throw failed("the command's container was killed, perhaps for passing its memory limit");
  });
  return Number(status);
}

async function runShell(args: string[], { log, signal }: Entry): Promise<number> {
  const child = spawn('sh', args, { signal, stdio: ['ignore', 'pipe', 'inherit'] });
  createInterface(child.stdout).on('line', (line) => log.basic(line));
  const [code, killedBy] = (await once(child, 'close')) as [number | null, NodeJS.Signals];
  return code ?? 128 + os.constants.signals[killedBy];
}
