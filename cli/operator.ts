import { Option, type Command } from 'commander';
import { messageOf } from '../runner/errors.js';
import { LOG_LEVELS, Logger, logToConsole, type LogLevel } from '../runner/telemetry/log.js';
import { interruptionSignal } from './interruption.js';
import { wholeNumber } from './whole-number.js';

interface StartFlags {
  namespace: string;
  singleNamespace?: boolean;
  lease: string;
  reserved: string[];
  submitter: string;
  submitterRole?: string;
  nats: string;
  podDefaults: string;
  startTimeout: number;
  maxRuns: number;
  maxPods: number;
  port: number;
  metrics?: boolean;
  level: LogLevel;
}

export function addOperatorVerb(program: Command): void {
  const operator = program.command('operator').description('what the Helm chart runs');
  operator
    .command('start')
    .description('run the operator; SAMOVAR_NATS_CREDENTIALS, _SIGNING_KEY and _CA hold its keys')
    .requiredOption('--namespace <name>', 'its own namespace')
    .requiredOption('--nats <url>', 'a NATS server with JetStream')
    .requiredOption('--pod-defaults <json>', 'a pod template with at least an image')
    .option('--single-namespace', 'serve only its own namespace')
    .option('--reserved <names...>', 'objects in its namespace that no run may use', [])
    .option('--lease <name>', 'the Lease that elects the leader', 'samovar-operator')
    .option('--submitter <name>', "the service account of schedules' pods", 'samovar-submitter')
    .option(
      '--submitter-role <name>',
      'make that account where it is missing, with this ClusterRole',
    )
    .option('--start-timeout <seconds>', 'how long a pod may take to start', wholeNumber, 300)
    .option('--max-runs <count>', 'how many runs may go on at once; 0 for any', wholeNumber, 0)
    .option('--max-pods <count>', 'how many pods may run at once; 0 for any', wholeNumber, 0)
    .option('--port <port>', 'where it answers probes', wholeNumber, 8080)
    .option('--metrics', 'serve /metrics there too, for Prometheus')
    .addOption(
      new Option('--level <level>', 'how much to log').choices(LOG_LEVELS).default('Basic'),
    )
    .action(start);
  operator
    .command('keys')
    .description("make the keys of the chart's NATS server, unless they exist")
    .requiredOption('--namespace <name>')
    .requiredOption('--secret <name>')
    .action(async ({ namespace, secret }: { namespace: string; secret: string }) => {
      const { createNatsKeys } = await import('../operator/nats-keys.js');
      const isNew = await createNatsKeys(namespace, secret);
      console.log(`The Secret ${secret} ${isNew ? 'has been created' : 'exists already'}`);
    });
}

async function start(flags: StartFlags): Promise<void> {
  const stop = interruptionSignal();
  const { runOperator } = await import('../operator/start.js');
  const { podTemplate } = await import('../operator/api/pod-template.js');
  const { env } = process;
  const settings = {
    namespace: flags.namespace,
    watchedNamespace: flags.singleNamespace ? flags.namespace : undefined,
    lease: flags.lease,
    reserved: flags.reserved,
    submitter: { account: flags.submitter, clusterRole: flags.submitterRole },
    nats: {
      url: flags.nats,
      credentials: env.SAMOVAR_NATS_CREDENTIALS,
      signingKey: env.SAMOVAR_NATS_SIGNING_KEY,
      ca: env.SAMOVAR_NATS_CA,
    },
    podDefaults: podTemplate.required({ image: true }).parse(JSON.parse(flags.podDefaults)),
    startTimeoutSeconds: flags.startTimeout,
    limits: { runs: flags.maxRuns || Infinity, pods: flags.maxPods || Infinity },
    port: flags.port,
    metrics: flags.metrics ?? false,
  };
  const log = new Logger(logToConsole, flags.level, 'Operator');
  // Work that is under way is cut off: status holds all that the next leader needs.
  try {
    await runOperator(settings, log, stop);
    process.exit(0);
  } catch (error) {
    log.error(messageOf(error));
    process.exit(1);
  }
}
