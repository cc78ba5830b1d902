import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { eventually } from '../../support/processes.js';
import { samovar } from '../../support/run.js';
import { HOST_ADDRESS } from './kubectl.js';

export const PATIENCE_SECONDS = 400;

export function applySchedule(space, name, spec) {
  return space.apply('samovar.dev/v1alpha1', 'EtlSchedule', name, { spec });
}

export function patchSchedule(space, name, patch, ...flags) {
  const change = ['--type=merge', '-p', JSON.stringify(patch), ...flags];
  return space.kubectl(['patch', 'etlschedule', name, ...change]);
}

/** The first status, of the present spec, that passes the test. */
export function scheduleWhen(space, name, isWanted) {
  const look = async () => {
    const { metadata, status } = await space.get('etlschedule', name);
    if (status.observedGeneration === metadata.generation && isWanted(status)) return status;
    throw new Error(JSON.stringify(status));
  };
  return eventually(`the EtlSchedule ${name}`, look, PATIENCE_SECONDS);
}

/** `from..to outcome` for each range. */
export function ledgerOutline({ ledger = [] }) {
  return ledger.map(
    ({ from, to, outcome }) => `${from === to ? from : `${from}..${to}`} ${outcome}`,
  );
}

export function samovarIn(space, ...args) {
  return samovar([...args, '--namespace', space.name]);
}

/** Makes the Job that a CronJob would make at a time, waits until it ends, and gives how. */
export async function fire(space, cronJob, prefix, time) {
  const name = `${prefix}-${time / 60_000}`;
  await space.kubectl(['create', 'job', name, `--from=cronjob/${cronJob}`]);
  const look = async () => {
    const { conditions = [] } = (await space.get('job', name)).status;
    return conditions.find(({ type }) => type === 'Complete' || type === 'Failed')?.type;
  };
  return eventually(`the Job ${name}`, look, PATIENCE_SECONDS);
}

/** A webhook that refuses its first `refusals` requests. `taken` has the bodies of the others. */
export async function startReceiver({ refusals = 0 } = {}) {
  const taken = [];
  const refused = [];
  const server = http.createServer(async (request, response) => {
    const body = await json(request);
    const isRefused = refused.length < refusals;
    (isRefused ? refused : taken).push(body);
    response.writeHead(isRefused ? 503 : 204).end();
  });
  await once(server.listen(0, HOST_ADDRESS), 'listening');
  return {
    url: `http://${HOST_ADDRESS}:${server.address().port}/hook`,
    taken,
    refused,
    when: (count) => eventually('notices', () => taken.length >= count && taken, PATIENCE_SECONDS),
    stop: () => once(server.close(), 'close'),
  };
}
