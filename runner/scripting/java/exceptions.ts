import { messageOf, SamovarError } from '../../errors.js';
import type { JavaClasses } from './class.js';

/** Each exception class and its superclass. */
const PARENTS: Readonly<Record<string, string>> = {
  'java.lang.Throwable': '',
  'java.lang.Error': 'Throwable',
  'java.lang.Exception': 'Throwable',
  'java.lang.RuntimeException': 'Exception',
  'java.lang.InterruptedException': 'Exception',
  'java.lang.CloneNotSupportedException': 'Exception',
  'java.lang.ArithmeticException': 'RuntimeException',
  'java.lang.ClassCastException': 'RuntimeException',
  'java.lang.IllegalArgumentException': 'RuntimeException',
  'java.lang.IllegalStateException': 'RuntimeException',
  'java.lang.NullPointerException': 'RuntimeException',
  'java.lang.UnsupportedOperationException': 'RuntimeException',
  'java.lang.NumberFormatException': 'IllegalArgumentException',
  'java.lang.IndexOutOfBoundsException': 'RuntimeException',
  'java.lang.ArrayIndexOutOfBoundsException': 'IndexOutOfBoundsException',
  'java.lang.StringIndexOutOfBoundsException': 'IndexOutOfBoundsException',
  'java.io.IOException': 'Exception',
  'java.io.FileNotFoundException': 'IOException',
  'java.io.UnsupportedEncodingException': 'IOException',
  'java.security.NoSuchAlgorithmException': 'Exception',
  'java.text.ParseException': 'Exception',
  'java.util.NoSuchElementException': 'RuntimeException',
  'java.util.IllegalFormatException': 'IllegalArgumentException',
  'java.util.regex.PatternSyntaxException': 'IllegalArgumentException',
  'org.pentaho.di.core.exception.KettleException': 'Exception',
  'org.pentaho.di.core.exception.KettleStepException': 'KettleException',
  'org.pentaho.di.core.exception.KettleValueException': 'KettleException',
};

export const simpleName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

const FULL_NAMES = new Map(Object.keys(PARENTS).map((name) => [simpleName(name), name]));

/** Its `message` starts with the class's name, like the text that Java prints for it. */
export class JavaException extends Error {
  readonly #className: string;
  readonly #detail: string | null;

  constructor(kind: string, detail: string | null = null, cause?: unknown) {
    const className = FULL_NAMES.get(kind) ?? kind;
    super(detail === null ? className : `${className}: ${detail}`, { cause });
    this.#className = className;
    this.#detail = detail;
  }

  static isKind(error: unknown, kind: string): boolean {
    let name = error instanceof JavaException ? error.#className : undefined;
    while (name !== undefined && simpleName(name) !== kind) name = FULL_NAMES.get(PARENTS[name]);
    return name !== undefined;
  }

  /** Rhino wraps what Java throws, and a script finds it here. */
  get javaException(): this {
    return this;
  }

  getMessage(): string | null {
    return this.#detail;
  }

  getLocalizedMessage(): string | null {
    return this.#detail;
  }

  getCause(): unknown {
    return this.cause ?? null;
  }

  /** There is no Java stack to print. */
  printStackTrace(): void {}

  override toString(): string {
    return this.message;
  }
}

/** What a Java `catch` sees. What is not supported cannot be caught, or it would pass in silence. */
export function asJavaException(error: unknown): JavaException {
  if (error instanceof JavaException) return error;
  if (error instanceof SamovarError && error.code === 'Unsupported') throw error;
  if (error instanceof SamovarError)
    return new JavaException('KettleValueException', error.message);
  const isNull = error instanceof TypeError && error.message.includes('null');
  return new JavaException(isNull ? 'NullPointerException' : 'RuntimeException', messageOf(error));
}

export const exceptionClasses: JavaClasses = Object.fromEntries(
  [...FULL_NAMES].map(([kind, name]) => [
    name,
    {
      type: JavaException,
      is: (value: unknown) => JavaException.isKind(value, kind),
      create: (detail: string | Error | null = null, cause?: unknown) =>
        detail instanceof Error
          ? new JavaException(kind, detail.message, detail)
          : new JavaException(kind, detail, cause),
    },
  ]),
);
