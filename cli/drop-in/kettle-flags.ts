import { SamovarError } from '../../runner/errors.js';

const WITH_VALUE = [
  ...['file', 'rep', 'dir', 'job', 'trans', 'level', 'logfile', 'log', 'initialDir'],
  // These serve Kettle's repository login and log buffer, neither of which exists here.
  ...['user', 'pass', 'trustuser', 'maxloglines', 'maxlogtimeout'],
] as const;
const SWITCHES = ['norep', 'listparam', 'version'] as const;
const REFUSED = [
  ...['listdir', 'listtrans', 'listjobs', 'listrep', 'exprep', 'export'],
  ...['safemode', 'metrics', 'jarfile', 'custom'],
];

export interface KettleFlags {
  values: Partial<Record<(typeof WITH_VALUE)[number], string>>;
  switches: Set<(typeof SWITCHES)[number]>;
  parameters: Record<string, string>;
  /** Whatever is not a flag. */
  arguments: string[];
}

/** Reads `-name=value`, `-name:value`, `-name value`, and each with `/` for `-`. */
export function parseKettleFlags(commandLine: string[]): KettleFlags {
  const flags: KettleFlags = { values: {}, switches: new Set(), parameters: {}, arguments: [] };
  const words = commandLine.filter((word) => word.trim() !== '');
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, name, attached] = /^[-/](\w+)(?:[=:](.*))?$/s.exec(word.trim()) ?? [];
    const value = () => attached ?? words.shift() ?? usage(`-${name} needs a value`);
    const withValue = WITH_VALUE.find((known) => known === name);
    const aSwitch = SWITCHES.find((known) => known === name);
    if (withValue) flags.values[withValue] = value();
    else if (aSwitch && /^y$/i.test(attached ?? 'Y')) flags.switches.add(aSwitch);
    else if (name === 'param') addParameter(flags.parameters, value());
    else if (REFUSED.includes(name)) usage(`-${name} is not supported`);
    else if (!aSwitch) flags.arguments.push(word);
  }
  return flags;
}

/** As in Kettle, the first value of a repeated parameter counts. */
function addParameter(parameters: Record<string, string>, pair: string): void {
  const split = pair.indexOf('=');
  if (split < 1) usage(`-param needs KEY=VALUE, and has "${pair}"`);
  const name = pair.slice(0, split).trim();
  if (!Object.hasOwn(parameters, name)) parameters[name] = pair.slice(split + 1);
}

export function usage(cause: string): never {
  throw new SamovarError('Usage', cause);
}
