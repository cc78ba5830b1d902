import type { EntryAssignment } from '../../../runner/job/assignment.js';
import type { EtlJobSpec, RetryPolicy } from '../../api/etljob-spec.js';
import { shortHash } from '../../api/names.js';

/** Reasons for which the work did not fail, but was cut off. */
const LOSSES = [
  ...['PodLost', 'OutOfMemory', 'PodCannotStart', 'PodUnschedulable'],
  'EntryDeadlineExceeded',
];

/** Reasons that another try may cure. No policy retries any other. */
const FAILURES = ['EntryFailed', 'FetchFailed'];

/** The wait in milliseconds before the next try, if the policy allows one. */
export function retryDelay(policy: RetryPolicy | undefined, retries: number, reason: string) {
  if (!policy || retries >= policy.limit) return undefined;
  const { when = 'LostOrFailed', backoffSeconds = 10, maxBackoffSeconds = 600 } = policy;
  const applies = LOSSES.includes(reason) || (when === 'LostOrFailed' && FAILURES.includes(reason));
  if (!applies) return undefined;
  const longest = Math.max(backoffSeconds, maxBackoffSeconds);
  return Math.min(backoffSeconds * 2 ** retries, longest) * 1000;
}

/** An entry's own settings, over those of the JOB entries that it runs inside. */
export function overridesFor({ entries = [] }: EtlJobSpec, assignment?: EntryAssignment) {
  const names = assignment ? [...assignment.callers, assignment].map(({ entry }) => entry) : [];
  const found = names.flatMap((name) => entries.filter((one) => one.name === name));
  return found.reduce<Partial<(typeof entries)[number]>>((all, one) => ({ ...all, ...one }), {});
}

/** Changes only when a new run is called for. It must give the same in every release. */
export function runKeyOf(spec: EtlJobSpec): string {
  const { source, file, parameters = {}, arguments: args = [], runId = '' } = spec;
  const identity = JSON.stringify(
    [source, file, parameters, args, runId],
    (key, value: unknown) => {
      // New credentials for the same files are no reason to load them again.
      if (key === 'secretRef' && typeof value === 'object') return undefined;
      const isMap = typeof value === 'object' && value !== null && !Array.isArray(value);
      return isMap
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : value;
    },
  );
  return shortHash(identity, 16);
}
