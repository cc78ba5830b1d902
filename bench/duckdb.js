// usage: duckdb.js WORKLOAD DATA OUT. Does a workload's work in DuckDB, on two threads.
import fs from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';

const [workload, data, out] = process.argv.slice(2);
const script = fs.readFileSync(new URL('workloads/yardsticks.sql', import.meta.url), 'utf8');
const [views, ...copies] = script.split('\n\n');
const copy = copies.find((one) => one.startsWith(`-- ${workload}\n`));
const instance = await DuckDBInstance.create(':memory:', { threads: '2' });
const connection = await instance.connect();
await connection.run(`${views}\n${copy}`.replaceAll('$DATA', data).replaceAll('$OUT', out));
