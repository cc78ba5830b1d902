import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../errors.js';

const TRIES = 5;
const PAUSE_MS = 100;

/**
 * Repeats a call that makes a stream. The server removes an account's folder with its last stream,
 * and refuses a stream that is being made in that folder at the same moment.
 */
export async function creatingStream<T>(create: () => Promise<T>): Promise<T> {
  for (let tried = 1; ; tried++) {
    try {
      return await create();
    } catch (error) {
      if (tried === TRIES || !messageOf(error).includes('error creating store')) throw error;
      await setTimeout(PAUSE_MS);
    }
  }
}
