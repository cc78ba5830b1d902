import os from 'node:os';
import v8 from 'node:v8';
import { KETTLE_VERSION } from '../../../kettle/environment.js';
import { currentTime } from '../../../options.js';
import { EARLIEST_DATE } from '../../../transformation/outcome.js';
import type { Step } from '../../../transformation/step.js';
import { findZone } from '../../../values/calendar.js';
import { compileDateMask } from '../../../values/date-mask.js';
import { COMPATIBLE_DATE_MASK } from '../../../values/java-text.js';
import type { Value, ValueType } from '../../../values/types.js';
import { PERIOD_BOUNDS } from './periods.js';

/** Something that SystemInfo can tell. */
export interface Fact {
  readonly type: ValueType;
  readonly read: (step: Step) => Value;
}

type Readers = Record<string, Fact['read']>;

function facts(type: ValueType, readers: Readers): Record<string, Fact> {
  return Object.fromEntries(Object.entries(readers).map(([code, read]) => [code, { type, read }]));
}

function ipAddress(): string {
  const addresses = Object.values(os.networkInterfaces()).flat();
  return addresses.find((one) => one?.family === 'IPv4' && !one.internal)?.address ?? '127.0.0.1';
}

const previous = (step: Step) => step.run.request.previous;
const info = (step: Step, tag: string) => step.run.transformation.element.text(`info/${tag}`);
const heap = () => v8.getHeapStatistics();

const PERIODS: Readers = {};
for (const [code, bound] of PERIOD_BOUNDS) {
  PERIODS[code] = ({ run }) => bound(currentTime(run.options), findZone());
}

const ARGUMENTS: Readers = {};
for (let index = 0; index < 10; index++) {
  ARGUMENTS[`command line argument ${index + 1}`] = ({ run }) =>
    run.request.arguments[index] ?? null;
}

const LINE_COUNTS: Readers = {};
for (const count of ['input', 'output', 'read', 'updated', 'written', 'deleted', 'rejected']) {
  LINE_COUNTS[`previous result nr lines ${count}`] = (step) => previous(step)?.counts?.[count] ?? 0;
}

export const FACTS: Readonly<Record<string, Fact>> = {
  ...facts('Date', {
    ...PERIODS,
    'system date (variable)': ({ run }) => currentTime(run.options),
    'system date (fixed)': ({ run }) => run.startedAt,
    'job start date range': (step) =>
      step.run.request.loggedJob?.start ?? (previous(step) ? EARLIEST_DATE : null),
    'job end date range': (step) =>
      step.run.request.loggedJob?.end ?? (previous(step) ? step.run.startedAt : null),
    'start date range': ({ run }) => run.request.logged?.start ?? EARLIEST_DATE,
    'end date range': ({ run }) => run.request.logged?.end ?? run.startedAt,
    'Date modified': (step) =>
      compileDateMask(COMPATIBLE_DATE_MASK).parse(info(step, 'modified_date')) ?? null,
    'kettle build date': () => null,
  }),
  ...facts('String', {
    ...ARGUMENTS,
    'transformation name': ({ run }) => run.transformation.name,
    'transformation file name': ({ run }) => run.transformation.file,
    'User modified': (step) => info(step, 'modified_user') || null,
    Hostname: ({ variables }) => variables.get('KETTLE_SYSTEM_HOSTNAME') || os.hostname(),
    'Hostname real': ({ variables }) => variables.get('KETTLE_SYSTEM_HOSTNAME') || os.hostname(),
    'IP address': ipAddress,
    'kettle version': () => KETTLE_VERSION,
    'kettle build version': () => KETTLE_VERSION,
    'previous result log text': () => null,
  }),
  ...facts('Integer', {
    ...LINE_COUNTS,
    'previous result nr lines rejeted': LINE_COUNTS['previous result nr lines rejected'],
    'previous result exist status': (step) => previous(step)?.exitStatus ?? 0,
    'previous result entry nr': (step) => previous(step)?.entryNumber ?? 0,
    'previous result nr errors': (step) => previous(step)?.errors ?? 0,
    'previous result nr rows': (step) =>
      previous(step)?.rows.reduce((sum, { rows }) => sum + rows.length, 0) ?? 0,
    'previous result nr files': (step) => previous(step)?.files.length ?? 0,
    'previous result nr files retrieved': (step) => previous(step)?.counts?.filesRetrieved ?? 0,
    'copy of step': ({ copy }) => copy.number,
    'batch ID': ({ run }) => run.request.logged?.batchId ?? 0,
    'job batch ID': ({ run }) => run.request.loggedJob?.batchId ?? 0,
    'Current PID': () => process.pid,
    'available processors': () => os.availableParallelism(),
    'jvm max memory': () => heap().heap_size_limit,
    'jvm total memory': () => heap().total_heap_size,
    'jvm free memory': () => heap().total_heap_size - heap().used_heap_size,
    'jvm available memory': () => heap().total_available_size,
    'jvm cpu time': () => Math.round((process.cpuUsage().user + process.cpuUsage().system) / 1000),
    'total physical memory size': () => os.totalmem(),
    'free physical memory size': () => os.freemem(),
    'committed virtual memory size': () => process.memoryUsage.rss(),
    'total swap space size': () => null,
    'free swap space size': () => null,
  }),
  ...facts('Boolean', {
    'previous result result': (step) => previous(step)?.success ?? false,
    // A stopped job starts no further entry.
    'previous result is stopped': () => false,
  }),
};
