/** A primitive type, a class's full name, or either with `[]` after it. */
export type JavaType = string;

/** JavaScript for a Java expression. Values carry their own types; `type` is what the text shows. */
export interface Compiled {
  code: string;
  type?: JavaType;
}

export const STRING = 'java.lang.String';

const BOXES = new Map(
  Object.entries({
    Byte: 'byte',
    Short: 'short',
    Character: 'char',
    Integer: 'int',
    Long: 'long',
    Float: 'float',
    Double: 'double',
    Boolean: 'boolean',
  }).map(([box, primitive]) => [`java.lang.${box}`, primitive]),
);

/** From narrow to wide. */
const NUMERIC = ['byte', 'short', 'char', 'int', 'long', 'float', 'double'];

export const unboxed = (type: JavaType = ''): JavaType => BOXES.get(type) ?? type;

export const boxOf = (type: JavaType): JavaType =>
  [...BOXES].find(([, primitive]) => primitive === type)?.[0] ?? type;

export const elementOf = (type?: JavaType) =>
  type?.endsWith('[]') ? type.slice(0, -2) : undefined;

/** The type in which Java calculates with operands of these types, if all are known as numbers. */
export function promoted(...types: (JavaType | undefined)[]): JavaType | undefined {
  const ranks = types.map((type) => NUMERIC.indexOf(unboxed(type)));
  return ranks.includes(-1) ? undefined : NUMERIC[Math.max(NUMERIC.indexOf('int'), ...ranks)];
}

const returning = (type: JavaType, names: string) =>
  names.split(' ').map((name) => [name, type] as const);

/** Library methods whose name tells their type. It settles `c ? 0 : x.doubleValue()` and `null + null`. */
export const RESULT_TYPES: ReadonlyMap<string, JavaType> = new Map([
  ...returning('double', 'doubleValue parseDouble nextDouble getNumber getDouble'),
  ...returning('float', 'floatValue parseFloat'),
  ...returning('long', 'longValue parseLong getInteger getLong getTimeInMillis currentTimeMillis'),
  ...returning('int', 'intValue parseInt size indexOf lastIndexOf compareTo'),
  ...returning(STRING, 'getString getParameter getVariable getMessage group toString'),
]);
