import type { V1PodSpec } from '@kubernetes/client-node';

/** The operator's account, and the keys and volume of NATS: each reaches into every namespace. */
export interface Reserved {
  namespace: string;
  names: string[];
}

/** Whatever the kind of volume or variable, these are the fields that name an object. */
const NAMING_FIELDS = ['name', 'secretName', 'claimName', 'serviceAccountName'];

export function findReservedName(spec: V1PodSpec, { names }: Reserved): string | undefined {
  const named = new Set(namesIn(spec));
  return names.find((name) => named.has(name));
}

function* namesIn(value: unknown): Generator<unknown> {
  if (typeof value !== 'object' || value === null) return;
  for (const [field, inner] of Object.entries(value)) {
    if (NAMING_FIELDS.includes(field)) yield inner;
    yield* namesIn(inner);
  }
}
