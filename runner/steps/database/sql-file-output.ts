import { createTableSql } from '../../databases/create-table.js';
import { loadDialect, type Dialect } from '../../databases/dialect.js';
import { Names } from '../../databases/names.js';
import { resolveTarget, validateConnection, type Target } from '../../databases/target.js';
import { resolveFile } from '../../files/resolve.js';
import { createTextEncoder } from '../../files/utf8-stream.js';
import { expanded, flag, integer, noEffect, text, type Settings } from '../../kettle/settings.js';
import type { Row } from '../../rows/batch.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { editBatch } from '../../transformation/edit-rows.js';
import type { Step } from '../../transformation/step.js';
import { findCharset } from '../../values/charsets.js';
import { compileFormatter, compileNullTest } from '../../values/conversion.js';
import { compileDateMask } from '../../values/date-mask.js';
import type { Field, Value } from '../../values/types.js';
import { OutputFile } from '../files/output-file.js';
import { buildOutputName, outputAffinity, outputNameSetting } from '../files/output-name.js';

const settings = {
  connection: text('connection'),
  schema: expanded('schema'),
  table: expanded('table'),
  creates: flag('create'),
  truncates: flag('truncate'),
  encoding: expanded('encoding', 'UTF-8'),
  dateMask: text('dateformat'),
  breaksLines: flag('StartNewLine'),
  naming: outputNameSetting({ addsPartition: [], usesMask: [], mask: [] }),
  append: flag('file/append'),
  createFolder: flag('file/create_parent_folder'),
  addToResult: flag('AddToResult'),
  splitEvery: integer('file/splitevery', 0),
  waitsForRows: flag('file/DoNotOpenNewFileInit'),
  unused: noEffect('file/haspartno'),
};
type Own = Settings<typeof settings>;

export default defineStep({
  ids: ['SQLFileOutput'],
  summary: "Writes rows as INSERT statements in a connection's dialect, without connecting.",
  departures: [
    'A Timestamp is quoted, and a backslash is escaped where the server needs that, so that the script runs.',
  ],
  settings,
  errorHop: true,
  writes: true,
  connections: ({ connection }) => [connection],
  validate: (context) =>
    validateConnection(context.settings.connection, {
      ...context,
      root: context.transformation.element,
    }),
  affinity: ({ settings }) => outputAffinity(settings.naming),
  fields: sameFields,
  async initialise(step) {
    const { transformation, options } = step.run;
    const scope = { root: transformation.element, variables: step.variables, options };
    const target = resolveTarget(step.settings.connection, scope);
    const file = step.settings.waitsForRows ? undefined : await openScript(step, 0);
    return { target, dialect: await loadDialect(target.protocol), file };
  },
  async run(step, { target, dialect, file }) {
    if (!(await step.input.hasRows())) return file?.finish();
    const layout = await step.input.layout();
    const { head, insert } = compileStatements(step.settings, layout, target, dialect);
    const { splitEvery } = step.settings;
    let script = file ?? (await openScript(step, 0));
    let splits = 0;
    await script.write(head);
    for await (const batch of step.input) {
      const pieces = [''];
      const passed = editBatch(
        step,
        batch,
        layout,
        ({ index }) => {
          const statement = insert(batch.row(index));
          // Kettle starts a new file one row early.
          const { output } = step.metrics;
          if (output > 0 && splitEvery > 0 && (output + 1) % splitEvery === 0) pieces.push('');
          pieces[pieces.length - 1] += statement;
          step.metrics.output++;
        },
        'SFO001',
      );
      for (const [index, piece] of pieces.entries()) {
        if (index > 0) script = await script.finish().then(() => openScript(step, ++splits));
        await script.write(piece);
      }
      await step.output.send(passed);
    }
    await script.finish();
  },
});

async function openScript(step: Step<Own>, split: number) {
  const { naming, splitEvery, encoding } = step.settings;
  const name = buildOutputName(step, naming, splitEvery > 0 ? split : undefined);
  const encode = createTextEncoder(findCharset(encoding));
  const file = await OutputFile.open(step, resolveFile(name, step.run.options), step.settings);
  return { write: (sql: string) => file.write(encode(sql)), finish: () => file.finish() };
}

function compileStatements(own: Own, { fields }: Layout, target: Target, dialect: Dialect) {
  const names = new Names(dialect, target.traits);
  const table = names.table(own.schema, own.table);
  const start = `INSERT INTO ${table}(${fields.map(({ name }) => names.quote(name)).join(', ')}) VALUES (`;
  const end = own.breaksLines ? ');\n' : ');';
  const writers = fields.map((field) => {
    const [isNull, write] = [
      compileNullTest(field),
      compileLiteral(field, own.dateMask, target, dialect),
    ];
    return (value: Value) => (isNull(value) ? 'null' : write(value));
  });
  return {
    head:
      (own.creates ? `${createTableSql(dialect, target, table, fields)}\n\n` : '') +
      (own.truncates ? `TRUNCATE TABLE ${table};\n\n` : ''),
    insert: (row: Row) => start + writers.map((write, index) => write(row[index])).join(',') + end,
  };
}

function compileLiteral(field: Field, dateMask: string, { protocol }: Target, dialect: Dialect) {
  const show = compileFormatter(field);
  if (field.type === 'Date' && dateMask !== '') {
    const { format } = compileDateMask(dateMask);
    return (value: Value) => dialect.quoteString(format(value as number));
  }
  if (field.type === 'Date' && protocol === 'oracle') {
    const { format } = compileDateMask('yyyy/MM/dd HH:mm:ss');
    return (value: Value) => `TO_DATE('${format(value as number)}', 'YYYY/MM/DD HH24:MI:SS')`;
  }
  const isBare = ['Integer', 'Number', 'BigNumber'].includes(field.type);
  return (value: Value) => (isBare ? show(value)! : dialect.quoteString(show(value) ?? ''));
}
