import { keysOf, operandsOf } from '../../../databases/conditions.js';
import { lookUp, type Lookup, type Match } from '../../../databases/lookup.js';
import { queryIntegers } from '../../../databases/sequences.js';
import type { Table } from '../../../databases/table.js';
import type { Batch } from '../../../rows/batch.js';
import { ValueColumn } from '../../../rows/column.js';
import type { Layout } from '../../../rows/layout.js';
import { compileComparison, type Comparison } from '../../../values/comparison.js';
import { compileConversion, type Conversion } from '../../../values/conversion.js';
import type { Key } from '../../../values/keys.js';
import type { Value } from '../../../values/types.js';
import { changesFitSet } from '../common/changes.js';
import { writeRows } from '../common/write-rows.js';
import { unknownKey } from './read.js';
import { dateRange, withDates, type DimensionStep } from './settings.js';
import { Versions } from './versions.js';

interface Dimension {
  table: Table;
  versions: Versions;
  /** Gives the technical key, the version number and then the attributes. */
  lookup: Lookup;
  toKey: Conversion<'Integer'>;
  toVersion: Conversion<'Integer'>;
  comparisons: Comparison[];
}

/** Update mode: keeps the history of each key, and adds the technical key of its version. */
export async function maintainDimension(
  step: DimensionStep,
  table: Table,
  output: Layout,
): Promise<void> {
  const { database } = table;
  const input = await step.input.layout();
  database.usesTransactions = true;
  const dimension = await database.inTurn(async () => {
    if (step.copy.number === 0) await addUnknownRow(step, table);
    return describe(step, table, input);
  });
  const { key, attributes } = dimension.versions;
  await writeRows(step, database, {
    commitSize: Math.max(step.settings.commitSize, 1),
    fitsSet: (rows) => changesFitSet(table, rows, key, [...operandsOf(key), ...attributes]),
    async write(rows) {
      const changes = new Changes(dimension, withDates(step, rows));
      await changes.apply();
      const passed = rows.extend(output, [new ValueColumn(changes.technicalKeys)]);
      return { passed, input: rows.length, ...changes.counts };
    },
  });
}

async function addUnknownRow(step: DimensionStep, table: Table): Promise<void> {
  const { database, name } = table;
  const [key, version] = [step.settings.keyColumn, step.settings.versionColumn].map((one) =>
    database.names.quote(one),
  );
  const unknown = unknownKey(step, table);
  const [count] = await queryIntegers(
    database,
    `SELECT COUNT(*) FROM ${name} WHERE ${key} = ${unknown}`,
  );
  if (count !== 0) return;
  await database.execute({
    sql: `INSERT INTO ${name} (${key}, ${version}) VALUES (${unknown}, 1)`,
  });
}

async function describe(step: DimensionStep, table: Table, input: Layout): Promise<Dimension> {
  const { settings } = step;
  const versions = new Versions(step, table, input);
  const columns = [
    settings.keyColumn,
    settings.versionColumn,
    ...versions.attributes.map(({ column }) => column),
  ];
  const [key, version, ...stored] = (await table.typesOf(columns)).map(({ field }) => field);
  return {
    table,
    versions,
    lookup: { columns, conditions: [...versions.key, ...dateRange(settings, input)] },
    toKey: compileConversion(key, 'Integer'),
    toVersion: compileConversion(version, 'Integer'),
    comparisons: versions.attributes.map(({ field }, index) =>
      compileComparison({ ...input.fields[field], trim: 'none' }, stored[index]),
    ),
  };
}

/**
 * Works through a set of rows in order, so that technical keys are dealt as in Kettle. Writes wait
 * until a key that has one waiting comes again; such a key is then looked up afresh.
 */
class Changes {
  readonly technicalKeys: Value[] = [];
  readonly counts = { output: 0, updated: 0 };
  readonly #dimension: Dimension;
  readonly #rows: Batch;
  readonly #waitingKeys = new Set<Key>();
  #inserts: { row: number; version: number }[] = [];
  #updates: number[] = [];
  #punches: number[] = [];

  constructor(dimension: Dimension, rows: Batch) {
    this.#dimension = dimension;
    this.#rows = rows;
  }

  async apply(): Promise<void> {
    const { table, lookup, versions } = this.#dimension;
    const matches = await lookUp(table, this.#rows, lookup);
    const changedKeys = new Set<Key>();
    for (const [row, key] of keysOf(this.#rows, versions.key).entries()) {
      if (this.#waitingKeys.has(key)) await this.#write();
      const [match] = changedKeys.has(key)
        ? await lookUp(table, this.#rows.slice(row, row + 1), lookup)
        : [matches[row]];
      if (!this.#plan(row, match)) continue;
      changedKeys.add(key);
      this.#waitingKeys.add(key);
    }
    await this.#write();
  }

  /** Tells whether the row changes anything. */
  #plan(row: number, match: Match | undefined): boolean {
    const { versions, comparisons, toKey, toVersion } = this.#dimension;
    this.technicalKeys[row] = match ? toKey(match.values[0]) : null;
    if (!match) {
      this.#inserts.push({ row, version: 1 });
      return true;
    }
    const effects = versions.attributes
      .filter(
        ({ field }, i) =>
          comparisons[i](this.#rows.columns[field].get(row), match.values[i + 2]) !== 0,
      )
      .map(({ onChange }) => onChange);
    if (effects.includes('insert'))
      this.#inserts.push({ row, version: Number(toVersion(match.values[1])) + 1 });
    else if (effects.length > 0) this.#updates.push(row);
    if (effects.includes('punch')) this.#punches.push(row);
    return effects.length > 0;
  }

  async #write(): Promise<void> {
    const { versions } = this.#dimension;
    const [inserts, updates, punches] = [this.#inserts, this.#updates, this.#punches];
    [this.#inserts, this.#updates, this.#punches] = [[], [], []];
    this.#waitingKeys.clear();
    const inserted = this.#rows.take(inserts.map(({ row }) => row));
    const keys = await versions.insert(
      inserted,
      inserts.map(({ version }) => version),
    );
    inserts.forEach(({ row }, index) => (this.technicalKeys[row] = keys[index]));
    await versions.update(
      this.#rows.take(updates),
      updates.map((row) => this.technicalKeys[row]),
    );
    await versions.punchThrough(this.#rows.take(punches));
    this.counts.output += inserts.length;
    this.counts.updated += updates.length + punches.length;
  }
}
