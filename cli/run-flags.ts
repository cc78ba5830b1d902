import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { PLACEMENTS, type Guard, type Placement, type RunOptions } from '../runner/options.js';
import { LOG_LEVELS, parseLogLevel, type LogLevel } from '../runner/telemetry/log.js';

type Pairs = Record<string, string>;

export interface RunFlags {
  param?: Pairs;
  level: LogLevel;
  placement: Placement;
  nats?: string;
  atomic?: boolean;
  onEmpty?: RunOptions['onEmpty'];
  minRows?: Pairs;
  maxDeleteShare?: Pairs;
  strict?: boolean;
  connection?: Pairs;
  strictConnections?: boolean;
  mapPath?: Pairs;
  repositoryRoot?: string;
}

/** Gathers a repeated `KEY=VALUE` flag. */
export function collectPair(word: string, earlier: Pairs = {}): Pairs {
  const split = word.indexOf('=');
  if (split < 1) throw new InvalidArgumentError('It must look like KEY=VALUE.');
  return { ...earlier, [word.slice(0, split)]: word.slice(split + 1) };
}

function collectNumberUpTo(greatest: number) {
  return (word: string, earlier?: Pairs): Pairs => {
    const [, step, text] = /^(.+)=(\d*\.?\d+)$/.exec(word) ?? [];
    if (!(Number(text) <= greatest)) {
      throw new InvalidArgumentError(`It must look like STEP=NUMBER, from 0 to ${greatest}.`);
    }
    return { ...earlier, [step]: text };
  };
}

function readLevel(word: string): LogLevel {
  const level = parseLogLevel(word);
  if (!level) throw new InvalidArgumentError(`The levels are ${LOG_LEVELS.join(', ')}.`);
  return level;
}

/** What a file needs to find its parameters, databases and other files. */
export function addEnvironmentFlags(command: Command): Command {
  return command
    .option('--param <KEY=VALUE>', 'a value for a declared parameter', collectPair)
    .option('--connection <NAME=URL>', 'replace a database connection', collectPair)
    .option('--strict-connections', 'refuse connections that are written in the files')
    .option('--map-path <PREFIX=FOLDER>', 'read a prefix such as C:\\etl as a folder', collectPair)
    .option('--repository-root <folder>', 'where references by repository name are looked up');
}

/** Adds what decides which steps share a fragment. */
export function addPlanningFlags(command: Command): Command {
  const placement = new Option('--placement <how>', 'how steps are spread over fragments');
  return addEnvironmentFlags(command)
    .addOption(placement.choices(PLACEMENTS).default('auto'))
    .option('--atomic', "commit a transformation's database writes together or not at all");
}

/** The flags of every verb that runs a whole file here. */
export function addRunFlags(command: Command): Command {
  const onEmpty = new Option('--on-empty <what>', 'keep a table when no rows come to replace it');
  return addPlanningFlags(command)
    .option('--level <level>', `how much to log: ${LOG_LEVELS.join(', ')}`, readLevel, 'Basic')
    .option('--nats <url>', 'run fragments as processes that talk through JetStream')
    .addOption(onEmpty.choices(['fail', 'skip']))
    .option('--min-rows <STEP=COUNT>', 'fail if the step writes fewer', collectNumberUpTo(Infinity))
    .option('--max-delete-share <STEP=SHARE>', 'fail if it deletes more', collectNumberUpTo(1))
    .option('--strict', 'fail where Kettle gives wrong rows in silence');
}

export function toRunOptions(flags: RunFlags): RunOptions {
  const guards = (pairs: Pairs = {}, limit: keyof Guard): Guard[] =>
    Object.entries(pairs).map(([step, value]) => ({ step, [limit]: Number(value) }));
  return {
    placement: flags.placement,
    atomic: flags.atomic,
    onEmpty: flags.onEmpty,
    guards: [
      ...guards(flags.minRows, 'minRows'),
      ...guards(flags.maxDeleteShare, 'maxDeleteShare'),
    ],
    strict: flags.strict,
    connections: flags.connection,
    strictConnections: flags.strictConnections,
    pathMappings: flags.mapPath,
    repositoryRoot: flags.repositoryRoot && path.resolve(flags.repositoryRoot),
  };
}
