import { createTableSql } from '../../databases/create-table.js';
import type { Database } from '../../databases/database.js';
import type { CatalogKind } from '../../databases/dialect.js';
import { failed } from '../../errors.js';
import { expanded, flag, group, text, type Settings } from '../../kettle/settings.js';
import type { Row } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { createField } from '../../values/types.js';
import { defineDatabaseStep } from './common/define.js';
import { compileTextOf } from './common/text-of.js';

const settings = {
  schema: expanded('schemaname'),
  schemaIsInField: flag('dynamicSchema'),
  schemaField: text(['schenameNameField', 'schemaNameField']),
  addsSchema: flag('addSchemaInOutput'),
  kinds: group({
    catalog: flag('includeCatalog'),
    schema: flag('includeSchema'),
    table: flag('includeTable'),
    view: flag('includeView'),
    procedure: flag('includeProcedure'),
    synonym: flag('includeSynonym'),
  }),
  nameField: expanded('tablenamefieldname'),
  kindField: expanded('objecttypefieldname'),
  isSystemField: expanded('issystemobjectfieldname'),
  sqlField: expanded('sqlcreationfieldname'),
};
type Own = Settings<typeof settings>;

export default defineDatabaseStep({
  ids: ['GetTableNames'],
  summary: 'Lists the tables, views, procedures, synonyms, schemas or catalogs of a database.',
  limits: ['As in Kettle, an error hop gets no rows: any error fails the step.'],
  departures: [
    'Objects come sorted by schema and name.',
    "A table's CREATE statement has its columns, and no primary key.",
  ],
  settings,
  errorHop: true,
  fields({ settings, input, name: origin }) {
    const { nameField, kindField, isSystemField, sqlField, schemaIsInField } = settings;
    const textField = (name: string) => createField(name, 'String', { length: 500, origin });
    const isSystem = createField(isSystemField, 'Boolean', { origin });
    const added = [textField(nameField), textField(kindField), isSystem, textField(sqlField)];
    return (schemaIsInField ? input : Layout.EMPTY).append(added.filter(({ name }) => name !== ''));
  },
  initialise({ settings }) {
    if (settings.nameField === '') throw failed('it has no field for the names');
    if (!Object.values(settings.kinds).includes(true)) throw failed('it lists no kind of object');
  },
  async run(step, database) {
    const writer = step.output.rows(await step.outputLayout());
    const write = async (start: Row, schema: string) => {
      for (const row of await database.inTurn(() => listObjects(database, step.settings, schema))) {
        writer.add([...start, ...row]);
      }
      await writer.flush();
    };
    if (!step.settings.schemaIsInField) return write([], step.settings.schema);
    for await (const batch of step.input) {
      const schemaOf = compileTextOf(batch.layout, step.settings.schemaField);
      for (let row = 0; row < batch.length; row++)
        await write(batch.row(row), schemaOf(batch, row));
    }
  },
});

async function listObjects(database: Database, own: Own, wantedSchema: string): Promise<Row[]> {
  const { dialect, names, target } = database;
  const fields = [own.nameField, own.kindField, own.isSystemField, own.sqlField];
  const rows = [];
  for (const kind of (Object.keys(own.kinds) as CatalogKind[]).filter((one) => own.kinds[one])) {
    for (const [schema, name] of await namesOf(database, kind, wantedSchema)) {
      const isRelation = ['table', 'view', 'synonym'].includes(kind);
      const shown = isRelation ? names.table(own.addsSchema ? schema : '', name) : name;
      const isSystem = target.protocol === 'mysql' && /^(sys|dtproperties$)/.test(name);
      let sql = null;
      if (kind === 'table' && own.sqlField !== '') {
        const exact = [schema, name].map((part) => names.exact(part)).join('.');
        const columns = await database.describe(exact, ['*']);
        sql = createTableSql(
          dialect,
          target,
          shown,
          columns.map(({ field }) => field),
        );
      }
      rows.push(
        [shown, kind.toUpperCase(), isSystem, sql].filter((_, index) => fields[index] !== ''),
      );
    }
  }
  return rows;
}

async function namesOf(database: Database, kind: CatalogKind, schema: string): Promise<string[][]> {
  if (kind === 'schema' && schema !== '') return [['', schema]];
  const sql = database.dialect.catalog[kind];
  const all = sql ? ((await database.query(`${sql} ORDER BY 1, 2`)).rows() as string[][]) : [];
  // MySQL's driver takes no notice of a schema.
  const filters =
    schema !== '' &&
    database.target.protocol !== 'mysql' &&
    kind !== 'procedure' &&
    kind !== 'catalog';
  return filters ? all.filter(([owner]) => owner === schema) : all;
}
