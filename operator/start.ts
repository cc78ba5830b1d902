import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import os from 'node:os';
import type { Logger } from '../runner/telemetry/log.js';
import { Broker } from '../runner/transport/control/broker.js';
import type { Controller, ControllerContext } from './controllers/controller.js';
import { EtlJobController } from './controllers/etljob/controller.js';
import { REPOSITORY_CONTROLLERS } from './controllers/etlrepository/index.js';
import { SCHEDULE_CONTROLLERS } from './controllers/etlschedule/index.js';
import { KubeClient } from './kube/client.js';
import { Election } from './kube/lease.js';
import { Fleet } from './pods/fleet.js';
import type { OperatorSettings } from './settings.js';
import { Monitor } from './telemetry/monitor.js';

const CONTROLLERS: (new (context: ControllerContext) => Controller)[] = [
  EtlJobController,
  ...SCHEDULE_CONTROLLERS,
  ...REPOSITORY_CONTROLLERS,
];

/** Runs until `stop` is aborted. It throws if it loses the lead: a new process starts clean. */
export function runOperator(settings: OperatorSettings, log: Logger, stop: AbortSignal) {
  const monitor = new Monitor(settings.metrics);
  return monitor.around(() => operate(settings, log, monitor, stop));
}

async function operate(
  settings: OperatorSettings,
  log: Logger,
  monitor: Monitor,
  stop: AbortSignal,
) {
  const client = await KubeClient.fromEnvironment();
  const { namespace, lease, watchedNamespace } = settings;
  const identity = `${os.hostname()}_${randomUUID()}`;
  const election = new Election(client, { namespace, lease, identity, log });
  serveProbes(settings.port, monitor);

  log.basic(`Waiting for the lease ${namespace}/${lease}`);
  const leading = await election.win(stop);
  if (!leading.aborted) {
    log.basic(`Leading, for ${watchedNamespace ?? 'all namespaces'}`);
    const broker = new Broker(settings.nats);
    const fleet = new Fleet(client, watchedNamespace, { namespace, names: settings.reserved }, log);
    const context = { client, broker, fleet, log, settings };
    const controllers = CONTROLLERS.map((Kind) => new Kind(context));
    await fleet.start(leading);
    for (const controller of controllers) await controller.start(leading);
    await monitor.lead(context, leading);
    if (!leading.aborted) await once(leading, 'abort');
    await broker.close();
  }
  if (!stop.aborted) throw leading.reason;
  await election.resign();
}

/** A standby answers too, so that a rolling update can go on. */
function serveProbes(port: number, { serveMetrics }: Monitor): void {
  const server = http.createServer((request, response) => {
    const { url } = request;
    if (url === '/metrics' && serveMetrics) return serveMetrics(request, response);
    response.writeHead(url === '/healthz' || url === '/readyz' ? 200 : 404).end();
  });
  server.listen(port);
}
