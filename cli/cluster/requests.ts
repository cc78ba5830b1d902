import { randomUUID } from 'node:crypto';
import type { EtlJob } from '../../operator/api/etljob.js';
import { ANNOTATIONS } from '../../operator/api/names.js';
import { failed, SamovarError } from '../../runner/errors.js';
import { RunClient } from '../schedules/run-client.js';
import { NamedJob } from './named-job.js';

const OPERATOR_PATIENCE_MS = 60_000;

export interface RequestFlags {
  namespace?: string;
  wait?: boolean;
}

export async function retry(name: string, flags: RequestFlags): Promise<void> {
  const named = await NamedJob.open(name, flags.namespace);
  const job = await named.read();
  const { phase = 'Pending', run } = job.status;
  if (phase !== 'Failed') {
    const advice = phase === 'Succeeded' ? '; to run it again, change spec.runId' : '';
    throw new SamovarError(
      'Usage',
      `the run is ${phase}, and only a failed one can be retried${advice}`,
    );
  }
  if (run?.abandoned) throw failed(`the run cannot be resumed: ${run.abandoned.cause}`);
  await request(named, job, 'retry');
  console.log(`etljob/${named.name} resumes`);
  if (!flags.wait) return;
  const { outcome, message } = await follow(named);
  if (outcome !== 'Succeeded') throw failed(message);
}

export async function stop(name: string, flags: RequestFlags): Promise<void> {
  const named = await NamedJob.open(name, flags.namespace);
  const job = await named.read();
  const { finishedAt, phase, observedGeneration } = job.status;
  if (finishedAt && observedGeneration === job.metadata.generation) {
    return console.log(`etljob/${named.name} has ended already: ${phase}`);
  }
  await request(named, job, 'stop');
  console.log(`etljob/${named.name} is stopping`);
  if (flags.wait) await follow(named);
}

/** Returns once the operator has acted on it, so that status is no longer that of before. */
async function request(named: NamedJob, job: EtlJob, verb: 'retry' | 'stop'): Promise<void> {
  const token = randomUUID();
  await named.annotate(job, ANNOTATIONS[verb], token);
  const isHandled = ({ status }: EtlJob) => status.handled?.[verb] === token;
  if (await named.readWhen(isHandled, Date.now() + OPERATOR_PATIENCE_MS)) return;
  throw failed(
    `the request stands, but the operator has not acted on it in ${OPERATOR_PATIENCE_MS / 1000} s`,
  );
}

async function follow({ cluster, name }: NamedJob) {
  const ending = await new RunClient(cluster).follow(name, console.log);
  if (!ending) throw failed('the EtlJob was deleted before its end was seen');
  console.log(ending.outcome);
  return ending;
}
