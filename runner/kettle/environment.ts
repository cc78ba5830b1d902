import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseProperties } from './properties.js';
import { Variables, type VariableValues } from './variables.js';

/** The release whose results Samovar gives. */
export const KETTLE_VERSION = '8.2.0.7';

const INTERNAL_DEFAULTS: VariableValues = {
  'Internal.Kettle.Version': KETTLE_VERSION,
  'Internal.Kettle.Build.Version': KETTLE_VERSION,
  'Internal.Kettle.Build.Date': '',
  'Internal.Cluster.Size': '1',
  'Internal.Slave.Transformation.Number': '0',
  'Internal.Slave.Server.Name': 'slave-trans-name',
  'Internal.Step.CopyNr': '0',
  'Internal.Step.Name': 'step-name',
  'Internal.Step.Partition.ID': 'partition-id',
  'Internal.Step.Partition.Number': '0',
  'Internal.Step.Unique.Count': '1',
  'Internal.Step.Unique.Number': '0',
};

const OS_NAMES: Record<string, string> = { darwin: 'Mac OS X', win32: 'Windows 10' };

/** The folder of kettle.properties and shared.xml. */
export function kettleFolder(): string {
  return path.join(process.env.KETTLE_HOME || os.homedir(), '.kettle');
}

/**
 * The variables that every run starts with: Java's system properties and kettle.properties.
 * Those that are `given` count as system properties.
 */
export function loadEnvironment(given: VariableValues = {}): VariableValues {
  const system = { ...systemProperties(), ...javaOptions(), ...given };
  const variables = new Variables(system);
  const ofSystem = new Variables(system);
  for (const [name, value] of kettleProperties()) {
    // A %%NAME%% in a value finds only system properties.
    variables.set(name, (value.includes('%%') ? ofSystem : variables).expand(value));
  }
  return { ...variables.toRecord(), ...system, ...INTERNAL_DEFAULTS };
}

function systemProperties(): VariableValues {
  const { KETTLE_HOME, KETTLE_JNDI_ROOT, USER, USERNAME } = process.env;
  return {
    'java.io.tmpdir': os.tmpdir(),
    'user.home': os.homedir(),
    'user.dir': process.cwd(),
    'user.name': USER ?? USERNAME ?? '',
    'os.name': OS_NAMES[process.platform] ?? os.type(),
    'os.arch': process.arch === 'x64' ? 'amd64' : process.arch,
    'os.version': os.release(),
    'file.separator': path.sep,
    'path.separator': path.delimiter,
    'line.separator': os.EOL,
    ...(KETTLE_HOME && { KETTLE_HOME }),
    ...(KETTLE_JNDI_ROOT && { KETTLE_JNDI_ROOT }),
  };
}

/** The `-Dname=value` words that Kettle's start scripts pass to Java. */
function javaOptions(): VariableValues {
  const { PENTAHO_DI_JAVA_OPTIONS = '', OPT = '' } = process.env;
  const words = `${OPT} ${PENTAHO_DI_JAVA_OPTIONS}`.matchAll(
    /-D([^=\s]+)=(?:"([^"]*)"|([^\s"]*))/g,
  );
  return Object.fromEntries([...words].map(([, name, quoted, bare]) => [name, quoted ?? bare]));
}

function kettleProperties(): [string, string][] {
  const file = path.join(kettleFolder(), 'kettle.properties');
  if (!fs.existsSync(file)) return [];
  // Java reads properties as ISO-8859-1, with \uXXXX for other characters.
  return parseProperties(fs.readFileSync(file, 'latin1'));
}
