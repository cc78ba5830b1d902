import type { z } from 'zod';
import { toOpenApi, type OpenApiSchema } from './crd.js';

/** Fields whose insides are the operator's own business, or are on another page. */
const INTERNAL = new Set(['run', 'conditions', 'template.spec']);

/** A Markdown table of every field, for a kind's doc page. */
export function referenceTable(schema: z.ZodType): string {
  const rows = fieldRows(toOpenApi(schema), '').map((cells) => `| ${cells.join(' | ')} |`);
  return ['| Field | Type | Meaning |', '| --- | --- | --- |', ...rows].join('\n');
}

function fieldRows({ properties = {}, required = [] }: OpenApiSchema, prefix: string): string[][] {
  return Object.entries(properties).flatMap(([name, field]) => {
    const type = typeName(field) + (required.includes(name) ? ', required' : '');
    const row = [`\`${prefix}${name}\``, type, field.description ?? ''];
    const inner = field.items ?? field;
    if (isReference(inner) || INTERNAL.has(prefix + name)) return [row];
    return [row, ...fieldRows(inner, `${prefix}${name}${field.items ? '[]' : ''}.`)];
  });
}

function isReference({ properties = {} }: OpenApiSchema): boolean {
  return ['name', 'name,key'].includes(Object.keys(properties).join());
}

function typeName(field: OpenApiSchema): string {
  if (field.enum) return field.enum.map((value) => `\`${value}\``).join(', ');
  if (field.items) return `list of ${typeName(field.items)}`;
  if (isReference(field)) return `\`{${Object.keys(field.properties!).join(', ')}}\``;
  return field.additionalProperties ? 'map' : (field.type ?? 'any');
}
