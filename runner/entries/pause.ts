import { setTimeout } from 'node:timers/promises';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  for (let left = milliseconds; left > 0; left -= LONGEST_TIMER_MS) {
    await setTimeout(Math.min(left, LONGEST_TIMER_MS), undefined, { signal });
  }
}
