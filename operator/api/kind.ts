import { z } from 'zod';
import { API_VERSION, GROUP } from './names.js';

export interface PrinterColumn {
  name: string;
  type: 'string' | 'integer' | 'date';
  jsonPath: string;
  /** Above 0, the column shows only with `-o wide`. */
  priority?: number;
}

/** One custom resource. Its types, its CRD and its reference tables all derive from this. */
export interface Kind {
  kind: string;
  plural: string;
  shortNames: string[];
  description: string;
  spec: z.ZodType;
  status: z.ZodType;
  columns: PrinterColumn[];
}

export function resourceOf({ kind, plural }: Kind) {
  return { apiVersion: `${GROUP}/${API_VERSION}`, kind, plural };
}

/** A CEL rule, which the API server enforces. Give it to `.meta()`. */
export function rule(expression: string, message: string) {
  return { 'x-kubernetes-validations': [{ rule: expression, message }] };
}

export function exactlyOneOf(...fields: string[]) {
  const present = fields.map((field) => `(has(self.${field}) ? 1 : 0)`).join(' + ');
  return rule(`${present} == 1`, `set exactly one of ${fields.join(', ')}`);
}

/** A list whose items are unique by one field. Give it to `.meta()`. */
export function keyedBy(field: string) {
  return { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': [field] };
}

export const text = (description: string) => z.string().describe(description);
export const count = (description: string) => z.int().min(0).describe(description);
export const time = (description: string) => z.string().meta({ format: 'date-time', description });
export const textMap = (description: string) =>
  z.record(z.string(), z.string()).describe(description);

const TEN_YEARS = 10 * 365 * 24 * 3600;
export const seconds = (description: string, least = 1) =>
  z.int().min(least).max(TEN_YEARS).describe(description);

/** A part of Kubernetes' own API, which it validates when the pod is made. */
export const passedOn = (description: string) =>
  z.looseObject({}).meta({ 'x-kubernetes-preserve-unknown-fields': true, description });

export const objectName = (description: string) =>
  z
    .string()
    .max(253)
    .regex(/^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$/)
    .describe(description);

export const reference = (description: string) =>
  z.object({ name: objectName('Its name, in the same namespace.') }).describe(description);

export const keyName = z
  .string()
  .max(253)
  .regex(/^[-._a-zA-Z0-9]+$/)
  .describe('The key.');

export const keyReference = (description: string) =>
  z
    .object({ name: objectName('Its name, in the same namespace.'), key: keyName })
    .describe(description);

export const relativePath = (description: string) =>
  z
    .string()
    .min(1)
    .max(1024)
    .meta({
      description,
      ...rule(
        "!self.startsWith('/') && !('/' + self + '/').contains('/../')",
        'must be a relative path without ..',
      ),
    });
