import { once } from 'node:events';
import { isIPv6, type AddressInfo } from 'node:net';
import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { EtlJob } from '../../operator/api/etljob.js';
import { createDashboard } from '../../operator/dashboard/server.js';
import type { KubeClient } from '../../operator/kube/client.js';
import { messageOf, SamovarError } from '../../runner/errors.js';
import { connect } from './connect.js';
import { printLog } from './logs.js';

const LINES_OF_POD = 1000;
const LONGEST_LOG = 1_000_000;

export interface UiFlags {
  namespace?: string;
  allNamespaces?: boolean;
  address: string;
  port: number;
  allowHost?: string[];
}

export async function serveUi(flags: UiFlags): Promise<void> {
  const { client, namespace } = await connect(flags.namespace);
  const source = {
    client,
    namespace: flags.allNamespaces ? undefined : namespace,
    readLog: (job: EtlJob) => readLog(client, job),
  };
  const server = createDashboard(source, flags.allowHost ?? []);
  try {
    await once(server.listen(flags.port, flags.address), 'listening');
  } catch (error) {
    throw new SamovarError('Usage', `${messageOf(error)}; see --port and --address`);
  }
  const { address, port } = server.address() as AddressInfo;
  if (!address.startsWith('127.') && address !== '::1') {
    console.error('It has no login: whoever can reach it reads runs and logs with your rights.');
  }
  console.log(`The dashboard is at http://${isIPv6(address) ? `[${address}]` : address}:${port}/`);
}

/** The end of what `samovar logs` prints, with its remarks. */
async function readLog(client: KubeClient, job: EtlJob): Promise<string> {
  let log = '';
  let isCut = false;
  const stream = new PassThrough({ encoding: 'utf8' }).on('data', (text: string) => {
    isCut ||= log.length + text.length > LONGEST_LOG;
    log = (log + text).slice(-LONGEST_LOG);
  });
  const output = { stream, remarks: stream, lastLines: LINES_OF_POD };
  await printLog({ client, namespace: job.metadata.namespace }, job.status, output).catch(
    (error: unknown) => stream.write(`${messageOf(error)}\n`),
  );
  await finished(stream.end());
  return isCut ? `Earlier lines are left out; samovar logs prints them.\n${log}` : log;
}
