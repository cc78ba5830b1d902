import { z } from 'zod';
import { count, keyedBy, text, time } from './kind.js';

const condition = z.object({
  type: text('What the condition is about.'),
  status: z.enum(['True', 'False', 'Unknown']).describe('Whether it holds.'),
  reason: text('Why, as one word.'),
  message: text('Why, for people.'),
  lastTransitionTime: time('When `status` last changed.'),
  observedGeneration: count('The generation that it was set for.'),
});

export type Condition = z.infer<typeof condition>;
export type WantedCondition = Omit<Condition, 'lastTransitionTime' | 'observedGeneration'>;

export const conditions = (description: string) =>
  z.array(condition).meta({ description, ...keyedBy('type') });

/** Exactly the wanted conditions, each keeping its time while its status stays the same. */
export function settleConditions(
  earlier: Condition[] = [],
  wanted: WantedCondition[],
  observedGeneration: number,
  now: string,
): Condition[] {
  return wanted.map((one) => {
    const same = earlier.find(({ type, status }) => type === one.type && status === one.status);
    return { ...one, observedGeneration, lastTransitionTime: same?.lastTransitionTime ?? now };
  });
}
