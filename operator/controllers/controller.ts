import type { Logger } from '../../runner/telemetry/log.js';
import type { Broker } from '../../runner/transport/control/broker.js';
import type { KubeClient } from '../kube/client.js';
import type { Fleet } from '../pods/fleet.js';
import type { OperatorSettings } from '../settings.js';

/** What all controllers share. */
export interface ControllerContext {
  client: KubeClient;
  broker: Broker;
  fleet: Fleet;
  log: Logger;
  settings: OperatorSettings;
}

export interface Controller {
  /** Called once the operator leads. It works until the signal is aborted. */
  start(signal: AbortSignal): Promise<void>;
}
