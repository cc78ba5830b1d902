import type { RunFailure } from '../api/etljob-status.js';
import type { Notify, NoticeEvent } from '../api/notify.js';

const DEFAULT_EVENTS: NoticeEvent[] = ['Failed', 'Missed', 'Overdue'];

/** The environment variables of the pod that posts a notice. */
export const NOTICE_VARIABLES = { body: 'SAMOVAR_NOTICE', url: 'SAMOVAR_WEBHOOK_URL' } as const;

export interface WebhookNotice {
  event: NoticeEvent;
  /** With the object that it is about, it tells one notice from another. */
  key: string;
  cause: string;
  job?: string;
  schedule?: string;
  /** Of missed ticks, the last. */
  tick?: string;
  failure?: Omit<RunFailure, 'logTail'>;
}

export function isWanted(notify: Notify | undefined, event: NoticeEvent): boolean {
  return notify !== undefined && (notify.events ?? DEFAULT_EVENTS).includes(event);
}
