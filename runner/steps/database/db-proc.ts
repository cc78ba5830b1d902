import type { Database } from '../../databases/database.js';
import type { ProcedureCall } from '../../databases/dialect.js';
import { RowCollector } from '../../databases/row-collector.js';
import { compileTemporalReader } from '../../databases/temporal.js';
import { failed } from '../../errors.js';
import { valueType } from '../../kettle/field-setting.js';
import { choice, expanded, group, list, parsed, text } from '../../kettle/settings.js';
import { Batch, type Row } from '../../rows/batch.js';
import { findZone } from '../../values/calendar.js';
import { compileConversion } from '../../values/conversion.js';
import { defaultFormats } from '../../values/defaults.js';
import { createField, type Field, type Value, type ValueType } from '../../values/types.js';
import { defineDatabaseStep } from './common/define.js';
import { writeEachRow } from './common/write-rows.js';

function fieldOf({ name, type }: { name: string; type: ValueType }, origin?: string): Field {
  return createField(name, type, { ...defaultFormats(type), origin });
}

export default defineDatabaseStep({
  ids: ['DBProc'],
  summary: 'Calls a procedure or function for each row, and adds what it returns.',
  limits: [
    'On PostgreSQL it calls functions, as the JDBC driver does; ExecSQL can CALL a procedure.',
  ],
  departures: ['A null number or Boolean stays null; Kettle makes it zero or false.'],
  settings: {
    procedure: expanded('procedure'),
    arguments: list(
      'lookup/arg',
      group({
        name: text('name'),
        direction: choice('direction', ['IN', 'OUT', 'INOUT'], 'IN'),
        type: valueType('type', 'String'),
      }),
    ),
    result: group({ name: text('result/name'), type: valueType('result/type', 'String') }),
    commitsEachRow: parsed('auto_commit', (value) => value.toUpperCase() !== 'N'),
  },
  errorHop: true,
  writes: true,
  fields({ settings: { result, arguments: all }, input, name }) {
    const added = [
      ...(result.name ? [result] : []),
      ...all.filter(({ direction }) => direction === 'OUT'),
    ];
    return input.append(added.map((one) => fieldOf(one, name)));
  },
  async run(step, database) {
    if (!(await step.input.hasRows())) return;
    const { procedure: name, result, arguments: all, commitsEachRow } = step.settings;
    const [input, output] = [await step.input.layout(), await step.outputLayout()];
    let next = input.size;
    const resultAt = result.name ? [next++] : [];
    const positions = all.map((one) =>
      one.direction === 'OUT' ? next++ : input.require(one.name),
    );
    const returnedAt = [
      ...resultAt,
      ...positions.filter((_, index) => all[index].direction !== 'IN'),
    ];

    const commitSize = commitsEachRow ? 0 : Infinity;
    await writeEachRow(step, database, { commitSize, errorCode: 'DBP001' }, async (given) => {
      const row = given.row(0);
      const values = all.map(({ direction }, index) => {
        const at = positions[index];
        return {
          ...database.binder.parameter({ field: output.fields[at], value: row[at] ?? null }),
          direction,
        };
      });
      const call = { name, arguments: values, result: result.name ? fieldOf(result) : undefined };
      const returned = await invoke(
        database,
        call,
        returnedAt.map((at) => output.fields[at]),
      );
      returnedAt.forEach((at, index) => (row[at] = returned[index]));
      return Batch.fromRows(output, [row]);
    });
  },
});

async function invoke(database: Database, call: ProcedureCall, wanted: Field[]): Promise<Row> {
  const sink = new RowCollector();
  await database.use((session) => session.call(call, sink));
  const { layout, columns, length } = sink.drain();
  if (wanted.length > 0 && (length === 0 || layout.size < wanted.length)) {
    throw failed(`${call.name} did not return ${wanted.length} values`);
  }
  return wanted.map((field, index) => readAs(field, layout.fields[index], columns[index].get(0)));
}

function readAs(wanted: Field, given: Field, value: Value): Value {
  // MySQL hands back a date in a variable as text.
  if (typeof value === 'string' && (wanted.type === 'Date' || wanted.type === 'Timestamp')) {
    return compileTemporalReader(wanted, findZone())(value);
  }
  const plain = createField(wanted.name, given.type, defaultFormats(given.type));
  return compileConversion(plain, wanted.type)(value);
}
