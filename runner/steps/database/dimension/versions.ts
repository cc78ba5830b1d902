import { operandsOf, type Condition, type Mapping } from '../../../databases/conditions.js';
import type { Table } from '../../../databases/table.js';
import { currentTime } from '../../../options.js';
import type { Batch } from '../../../rows/batch.js';
import type { Layout } from '../../../rows/layout.js';
import { EARLIEST_DATE } from '../../../transformation/outcome.js';
import { findZone, fromLocal } from '../../../values/calendar.js';
import type { Integer } from '../../../values/integer.js';
import type { Value } from '../../../values/types.js';
import { datesOf, naturalKey, startChoice, type DimensionStep } from './settings.js';
import { insertWithKeys, withExtras, type Extra } from './technical-keys.js';

/** Kinds of attribute that the step fills in itself, by Kettle's codes. */
const STAMPS = {
  onInsert: ['dateinsertedorupdated', 'dateinserted'],
  onUpdate: ['dateinsertedorupdated', 'dateupdated'],
  isLast: ['lastversion'],
};

export interface Attribute extends Mapping {
  onChange: 'insert' | 'update' | 'punch';
}

const ON_CHANGE: Record<string, Attribute['onChange'] | undefined> = {
  update: 'update',
  'punch through': 'punch',
  y: 'punch',
};

/** The statements that change a dimension. Rows end in their date, and no key is among them twice. */
export class Versions {
  readonly attributes: Attribute[];
  readonly key: Condition[];
  readonly #step: DimensionStep;
  readonly #table: Table;
  readonly #dateField: number;
  readonly #startField: number;
  readonly #earliest: number;
  readonly #latest: number;

  constructor(step: DimensionStep, table: Table, input: Layout) {
    const { settings } = step;
    const stampKinds = Object.values(STAMPS).flat();
    this.attributes = settings.attributes
      .filter(({ kind }) => !stampKinds.includes(kind.toLowerCase()))
      .map(({ column, field, kind }) => ({
        column,
        field: input.require(field),
        onChange: ON_CHANGE[kind.toLowerCase()] ?? 'insert',
      }));
    this.key = naturalKey(settings, input);
    this.#step = step;
    this.#table = table;
    this.#dateField = input.size;
    this.#startField =
      startChoice(settings) === 'column_value' ? input.require(settings.startField) : -1;
    this.#earliest = fromLocal({ year: settings.firstYear, month: 1, day: 1 }, findZone());
    this.#latest = fromLocal({ year: settings.lastYear + 1, month: 1, day: 1 }, findZone()) - 1;
  }

  /** Inserts a version for each row, and ends the one before it. Gives the technical keys. */
  async insert(rows: Batch, numbers: number[]): Promise<Integer[]> {
    const { settings, run } = this.#step;
    const [all, extras] = withExtras(rows, [
      [settings.versionColumn, 'Integer', numbers],
      [settings.fromColumn, 'Date', this.#starts(rows, numbers)],
      [settings.toColumn, 'Date', repeat(this.#latest, rows)],
      ...this.#stamps('onInsert', repeat(currentTime(run.options), rows)),
      ...this.#stamps('isLast', repeat(true, rows)),
    ]);
    const mappings = [...operandsOf(this.key), ...this.attributes, ...extras];
    const keys = await insertWithKeys(run, this.#table, settings, [all, mappings]);
    const previous = numbers.filter((number) => number > 1).map((number) => number - 1);
    await this.#end(
      rows.filter((row) => numbers[row] > 1),
      previous,
    );
    return keys;
  }

  async #end(rows: Batch, numbers: number[]): Promise<void> {
    const { settings, run } = this.#step;
    const [all, [version, ...values]] = withExtras(rows, [
      [settings.versionColumn, 'Integer', numbers],
      [settings.toColumn, 'Date', this.#ends(rows)],
      ...this.#stamps('onUpdate', repeat(currentTime(run.options), rows)),
      ...this.#stamps('isLast', repeat(false, rows)),
    ]);
    await this.#table.update(all, values, [...this.key, equals(version)]);
  }

  /** Overwrites the versions that have these technical keys. */
  async update(rows: Batch, keys: Value[]): Promise<void> {
    const [all, [key, ...stamps]] = withExtras(rows, [
      [this.#step.settings.keyColumn, 'Integer', keys],
      ...this.#stamps('onUpdate', datesOf(rows, this.#dateField)),
    ]);
    await this.#table.update(all, [...this.attributes, ...stamps], [equals(key)]);
  }

  /** Overwrites some attributes in every version. */
  async punchThrough(rows: Batch): Promise<void> {
    const now = repeat(currentTime(this.#step.run.options), rows);
    const [all, stamps] = withExtras(rows, this.#stamps('onUpdate', now));
    const punched = this.attributes.filter(({ onChange }) => onChange === 'punch');
    await this.#table.update(all, [...punched, ...stamps], this.key);
  }

  #starts(rows: Batch, numbers: number[]): Value[] {
    const dates = datesOf(rows, this.#dateField);
    switch (startChoice(this.#step.settings)) {
      case 'none':
        return dates.map((date, row) => (numbers[row] > 1 ? date : this.#earliest));
      case 'sysdate':
        return dates;
      case 'trans_start':
        return repeat(this.#step.run.request.logged?.start ?? EARLIEST_DATE, rows);
      default:
        return this.#ends(rows);
    }
  }

  #ends(rows: Batch): Value[] {
    const { settings, run } = this.#step;
    switch (startChoice(settings)) {
      case 'none':
        return datesOf(rows, this.#dateField);
      case 'sysdate':
        return repeat(currentTime(run.options), rows);
      case 'trans_start':
        return repeat(run.startedAt, rows);
      case 'null':
        return repeat(null, rows);
      case 'column_value':
        return datesOf(rows, this.#startField);
    }
  }

  #stamps(when: keyof typeof STAMPS, values: Value[]): Extra[] {
    return this.#step.settings.attributes
      .filter(({ kind }) => STAMPS[when].includes(kind.toLowerCase()))
      .map(({ column }) => [column, when === 'isLast' ? 'Boolean' : 'Date', values]);
  }
}

function repeat(value: Value, { length }: Batch): Value[] {
  return new Array<Value>(length).fill(value);
}

function equals({ column, field }: Mapping): Condition {
  return { column, operator: '=', fields: [field] };
}
