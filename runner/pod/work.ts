import type { MessageInitShape } from '@bufbuild/protobuf';
import type { Assignment, ReportSchema } from '../../proto/generated/samovar/v1/control_pb.js';
import { failed, messageOf, type Failure } from '../errors.js';
import { findStep } from '../steps/registry.js';
import type { LogLevel } from '../telemetry/log.js';
import type { Host } from '../transformation/run.js';
import { persistently, type Session } from './session.js';
import type { Workplace } from './workplace.js';

/** One claimed task of a pod. */
export interface Work {
  session: Session;
  workplace: Workplace;
  attempt: string;
  assignment: Assignment;
}

export type ReportDraft = MessageInitShape<typeof ReportSchema>;

export function hostOf({ session, attempt }: Work, level: LogLevel): Host {
  return {
    findStep,
    log: session.log.at(level),
    signal: session.signal,
    async beforeCommit() {
      if (await persistently(() => session.store.beginCommit(attempt))) return;
      throw failed('the operator has given this attempt up, so it commits nothing');
    },
  };
}

export function redactFailure({ secrets }: Session, failure: Failure): Failure {
  const { cause, file } = failure;
  return {
    ...failure,
    cause: secrets.redact(cause).slice(0, 8192),
    file: file && secrets.redact(file),
  };
}

export function causeOfEnd({ task, signal }: Session): string {
  return `the pod ${task.name} was cut off: ${messageOf(signal.reason)}`;
}
