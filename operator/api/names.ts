import { createHash } from 'node:crypto';

export const GROUP = 'samovar.dev';
export const API_VERSION = 'v1alpha1';

export const LABELS = {
  /** The EtlJob's name; see `labelValue`. */
  job: `${GROUP}/job`,
  run: `${GROUP}/run`,
  attempt: `${GROUP}/attempt`,
  /** `prepare`, `entry` or `steps`. */
  role: `${GROUP}/role`,
  entry: `${GROUP}/entry`,
  /** On the ControllerRevision that holds a run's diagrams: the run's id. */
  diagramsOf: `${GROUP}/diagrams-of`,
} as const;

export const ANNOTATIONS = {
  stop: `${GROUP}/stop`,
  retry: `${GROUP}/retry`,
  /** On an EtlRepository: each new value asks for a poll. */
  poll: `${GROUP}/poll`,
  /** On an EtlRepository: a commit to take whatever its check finds. */
  accept: `${GROUP}/accept`,
  /** While an EtlJob has it, no run begins. Its value says what is waited for. */
  hold: `${GROUP}/hold`,
  /** The last notice that was handed to a Job. */
  notified: `${GROUP}/notified`,
  /** On a pod: the exact name of its entry or steps. */
  title: `${GROUP}/title`,
} as const;

export const FINALIZER = `${GROUP}/clean-up`;

const LONGEST_LABEL = 63;

export function shortHash(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}

/** What is left of any text in a DNS label; perhaps nothing. */
export function slug(text: string, longest: number): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const dashed = plain.replace(/[^a-z0-9]+/g, '-').replace(/^-/, '');
  return dashed.slice(0, longest).replace(/-$/, '');
}

/** A DNS label that shows the words and is told apart by the hash of `identity`. */
export function uniqueName(words: string[], identity: string): string {
  const hash = shortHash(identity, 10);
  const room = Math.floor((LONGEST_LABEL - hash.length) / words.length) - 1;
  return [...words.map((word) => slug(word, room)), hash].filter(Boolean).join('-');
}

/** The text itself if it is a legal label value, else a slug and a hash. */
export function labelValue(text: string): string {
  const legal = text.length <= LONGEST_LABEL && /^[a-z0-9]([-\w.]*[a-z0-9])?$/i.test(text);
  return legal ? text : uniqueName([text], text);
}
