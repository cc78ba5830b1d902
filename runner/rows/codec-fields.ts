import type { Field as FieldMessage } from '../../proto/generated/samovar/v1/rows_pb.js';
import type { Field, TrimType, ValueType } from '../values/types.js';
import { ensure } from './codec-buffers.js';

const TYPES = Object.keys({
  None: true,
  String: true,
  Number: true,
  Integer: true,
  BigNumber: true,
  Date: true,
  Timestamp: true,
  Boolean: true,
  Binary: true,
} satisfies Record<ValueType, true>);

const TRIMS: readonly string[] = ['none', 'left', 'right', 'both'] satisfies TrimType[];

/** `never` once Field has a property that rows.proto lacks, so that none is lost on the way. */
type CarriedField = keyof Field extends keyof FieldMessage ? Field : never;

export function encodeField(field: CarriedField): FieldMessage {
  return {
    ...field,
    $typeName: 'samovar.v1.Field',
    length: BigInt(field.length),
    precision: BigInt(field.precision),
    lazy: field.lazy && encodeField(field.lazy),
  };
}

export function decodeField(message: FieldMessage): Field {
  ensure(TYPES.includes(message.type), 'a field has an unknown type');
  ensure(TRIMS.includes(message.trim ?? 'none'), 'a field has an unknown way to trim');
  const properties = Object.entries(message).filter(([key]) => !key.startsWith('$'));
  return {
    ...(Object.fromEntries(properties) as unknown as Field),
    length: Number(message.length),
    precision: Number(message.precision),
    ...(message.lazy && { lazy: decodeField(message.lazy) }),
  };
}
