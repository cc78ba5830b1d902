import type { ScriptHost } from '../host.js';
import { bigDecimalClasses } from './big-decimal.js';
import { bigIntegerClasses } from './big-integer.js';
import { boxClasses } from './boxes.js';
import { calendarClasses } from './calendar.js';
import { methodsOf, type Constructor, type JavaClass, type JavaClasses } from './class.js';
import { dateFormatClasses } from './date-formats.js';
import { dateClasses } from './dates.js';
import { encodingClasses } from './encodings.js';
import { exceptionClasses } from './exceptions.js';
import { fileClasses } from './file.js';
import { VALUE_METHODS } from './invoke.js';
import { listClasses } from './lists.js';
import { localeClasses } from './locale.js';
import { mapClasses } from './maps.js';
import { mathClasses } from './math.js';
import { numberFormatClasses } from './number-formats.js';
import { regexClasses } from './regex.js';
import { rowClasses } from './rows.js';
import { streamClasses } from './streams.js';
import { stringClasses } from './strings.js';
import { systemClasses } from './system.js';
import { utilityClasses } from './utilities.js';

/** The Java classes that scripts can use, by full name. */
export type Library = ReadonlyMap<string, JavaClass>;

export function createLibrary(host: ScriptHost, own: JavaClasses = {}): Library {
  const families = [
    ...[systemClasses(host), exceptionClasses, stringClasses, regexClasses, encodingClasses],
    ...[boxClasses, mathClasses, bigDecimalClasses, bigIntegerClasses, numberFormatClasses],
    ...[dateClasses(host), calendarClasses(host), localeClasses, dateFormatClasses],
    ...[
      listClasses,
      mapClasses,
      fileClasses(host),
      streamClasses(host),
      rowClasses,
      utilityClasses,
      own,
    ],
  ];
  return new Map(families.flatMap((family) => Object.entries(family)));
}

export function hasStatic({ statics }: JavaClass, name: string): boolean {
  return statics !== undefined && Object.hasOwn(statics, name);
}

/** Every method that some object may have. */
export function methodNamesIn(library: Library, others: readonly Constructor[] = []): Set<string> {
  const types = new Set([...others, ...[...library.values()].flatMap(({ type }) => type ?? [])]);
  const ofValues = Object.values(VALUE_METHODS).flatMap((methods) => Object.keys(methods));
  return new Set([...[...types].flatMap(methodsOf), ...ofValues, 'compare']);
}
