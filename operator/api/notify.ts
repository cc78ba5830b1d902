import { z } from 'zod';
import { exactlyOneOf, keyReference, seconds } from './kind.js';

const webhook = z
  .object({
    url: z
      .string()
      .max(2048)
      .regex(/^https?:\/\/\S+$/)
      .optional()
      .describe('An `https` or `http` URL.'),
    secretKeyRef: keyReference('A key of a Secret that holds the URL.').optional(),
  })
  .meta({ description: 'Where notices are posted.', ...exactlyOneOf('url', 'secretKeyRef') });

export const notify = z
  .object({
    webhook,
    events: z
      .array(z.enum(['Failed', 'Missed', 'Overdue', 'Succeeded']))
      .max(4)
      .optional()
      .describe('What is worth a notice. Default: all but `Succeeded`.'),
    overdueSeconds: seconds('A run that has not ended after this long is overdue.').optional(),
  })
  .describe('Tell a webhook how runs go.');

export type Notify = z.infer<typeof notify>;
export type NoticeEvent = NonNullable<Notify['events']>[number];
