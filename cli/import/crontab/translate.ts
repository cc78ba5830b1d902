import path from 'node:path/posix';
import type { EtlJobSpec } from '../../../operator/api/etljob-spec.js';
import { etlScheduleSpec, type EtlScheduleSpec } from '../../../operator/api/etlschedule-spec.js';
import { requireZone } from '../../../operator/controllers/etlschedule/timetable.js';
import { unsupported } from '../../../runner/errors.js';
import { parseLogLevel } from '../../../runner/telemetry/log.js';
import { parseKettleFlags, type KettleFlags } from '../../drop-in/kettle-flags.js';
import { CommandReader, type KettleCall } from './commands.js';
import { SECRET_WORDS, surroundingsOf } from './environment.js';
import { splitLine, type CronLine } from './lines.js';

/** A schedule, but for its name and source. Its `file` is a path of the old server or repository. */
export interface Translation {
  schedule: Omit<EtlScheduleSpec, 'template'>;
  job: Omit<EtlJobSpec, 'source'>;
}

export interface LineSettings {
  timeZone: string;
  system?: boolean;
}

/** One translation for each call, in the order of their chain. It throws what it cannot translate. */
export function translateLine({ text, environment }: CronLine, settings: LineSettings) {
  if (/[\0\ufffd]/.test([text, ...environment.values()].join())) {
    throw unsupported('it, or a variable above it, is not UTF-8 text');
  }
  const { schedule, command } = splitLine(text, settings.system ?? false);
  const timeZone = environment.get('CRON_TZ') || settings.timeZone;
  requireZone(timeZone);
  const reader = new CommandReader(command, environment);
  const chain = reader.calls.map((call) =>
    translateCall(call, reader, { schedule, timeZone }, settings),
  );
  return { chain, notes: reader.notes };
}

function translateCall(
  call: KettleCall,
  reader: CommandReader,
  when: { schedule: string; timeZone: string },
  settings: LineSettings,
): Translation {
  const { shell, notes } = reader;
  const flags = parseKettleFlags(call.words);
  if (flags.switches.has('listparam') || flags.switches.has('version')) {
    throw unsupported('-listparam and -version run nothing');
  }
  const { parameters, args, ...timeValues } = valuesOf(flags, reader);
  const surroundings = surroundingsOf(call.environment, shell, notes);
  // CRON_TZ moves only the ticks: `date` and Java keep the server's zone.
  const dateZone = call.environment.get('TZ') || settings.timeZone;
  if ((timeValues.timeParameters ?? timeValues.timeArguments) && dateZone !== when.timeZone) {
    throw unsupported(`it fires in ${when.timeZone}, but its dates are in ${dateZone}`);
  }
  const runZone = surroundings.timeZone ?? settings.timeZone;
  requireZone(runZone);
  if (call.givesUp)
    notes.add("flock gave up on a lock that is taken; a run waits for another schedule's");
  const level = shell.fixed(flags.values.level ?? 'Basic', '-level');
  const logLevel = parseLogLevel(level);
  if (!logLevel) throw unsupported(`-level cannot be "${level}"`);

  const schedule = {
    ...when,
    concurrencyPolicy: call.givesUp ? ('Forbid' as const) : undefined,
    ...timeValues,
  };
  const job = {
    ...locate(call, flags, reader),
    parameters,
    arguments: args,
    ...surroundings,
    timeZone: runZone === when.timeZone ? undefined : runZone,
    logLevel: logLevel === 'Basic' ? undefined : logLevel,
    locks: unlessEmpty([...new Set(call.locks)]),
    deadlineSeconds: call.deadlineSeconds,
  };
  const { error } = etlScheduleSpec.safeParse({
    ...schedule,
    template: { spec: { ...job, source: {} } },
  });
  if (error) throw unsupported(`${error.issues[0].path.join('.')}: ${error.issues[0].message}`);
  return { schedule, job };
}

function valuesOf(flags: KettleFlags, { shell, notes }: CommandReader) {
  const parameters: [string, string][] = [];
  const timeParameters = [];
  for (const [key, text] of Object.entries(flags.parameters)) {
    const name = shell.fixed(key, "a parameter's name");
    const value = shell.value(text);
    if (typeof value === 'string') parameters.push([name, value]);
    else timeParameters.push({ name, ...value });
    if (SECRET_WORDS.test(name)) notes.add(`the parameter ${name} is written out as plain text`);
  }
  const values = flags.arguments.map((text) => shell.value(text));
  const timeArguments = values.flatMap((value, index) =>
    typeof value === 'string' ? [] : { position: index + 1, ...value },
  );
  return {
    parameters: parameters.length > 0 ? Object.fromEntries(parameters) : undefined,
    args: unlessEmpty(values.map((value) => (typeof value === 'string' ? value : ''))),
    timeParameters: unlessEmpty(timeParameters),
    timeArguments: unlessEmpty(timeArguments),
  };
}

/** As `locateFile` does it, with no look at any file. */
function locate(
  { kind, folder, environment }: KettleCall,
  flags: KettleFlags,
  { shell }: CommandReader,
) {
  const {
    file,
    dir = '/',
    rep = environment.get('KETTLE_REPOSITORY'),
    [kind]: name,
  } = flags.values;
  if (rep && name && !flags.switches.has('norep')) {
    const inside = path.join('/', dir, name + (kind === 'job' ? '.kjb' : '.ktr'));
    return { file: shell.fixed(inside.slice(1), `-dir or -${kind}`), repositoryRoot: '.' };
  }
  if (!file) throw unsupported(`it has no -file, and no -rep with -${kind}`);
  const local = shell.fixed(file, '-file').replace(/^file:(\/\/)?/, '');
  if (/^\w+:/.test(local)) throw unsupported('-file is a URL, and not a path of the server');
  const start = local.startsWith('/') ? '/' : (flags.values.initialDir ?? folder);
  if (!start) throw unsupported(`${local} is relative, and neither cd nor HOME says to what`);
  return { file: path.resolve(shell.fixed(start, 'the folder'), local) };
}

function unlessEmpty<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list : undefined;
}
