// usage: run.js [--pairs N] [WORKLOAD]...
// Runs each workload beside its yardstick, checks its output, and prints a table.
import { parseArgs } from 'node:util';
import { DATABASE_WORKLOADS } from './database-workloads.js';
import { FILE_WORKLOADS, LARGE_WORKLOADS } from './file-workloads.js';
import { median } from './measure.js';
import { Stage } from './stage.js';

const USUAL = { ...FILE_WORKLOADS, ...DATABASE_WORKLOADS };
const WORKLOADS = { ...USUAL, ...LARGE_WORKLOADS };
const HEADINGS = ['Workload', 'Rows', 'Time', 'Yardstick', 'Ratio', 'Target', 'Rows/s', 'Memory'];

const options = { pairs: { type: 'string', default: '3' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const names = positionals.length > 0 ? positionals : Object.keys(USUAL);
if (!names.every((name) => Object.hasOwn(WORKLOADS, name))) {
  console.error(`The workloads are: ${Object.keys(WORKLOADS).join(', ')}`);
  process.exit(9);
}

async function measure({ yardstick, run, repeats = 1 }, stage) {
  const pairs = [];
  while (pairs.length < values.pairs * repeats) {
    const base = (await yardstick?.(stage))?.seconds;
    pairs.push({ base, ...(await run(stage)) });
  }
  return {
    seconds: median(pairs.map(({ seconds }) => seconds)),
    base: median(pairs.map(({ base }) => base)),
    ratio: median(pairs.map(({ seconds, base }) => seconds / base)),
    mebibytes: Math.max(...pairs.map(({ mebibytes }) => mebibytes)),
  };
}

function printRow(cells) {
  const padded = cells.map((cell, i) => (i === 0 ? cell.padEnd(15) : cell.padStart(10)));
  console.log(`| ${padded.join(' | ')} |`);
}

const grouped = (number) => Math.round(number).toLocaleString('en-US');
const stage = new Stage();
try {
  printRow(HEADINGS);
  printRow(HEADINGS.map((_, i) => (i === 0 ? '---' : '--:')));
  for (const name of names) {
    const { rows, target } = WORKLOADS[name];
    const { seconds, base, ratio, mebibytes } = await measure(WORKLOADS[name], stage);
    printRow([
      name,
      grouped(rows),
      `${seconds.toFixed(2)} s`,
      base ? `${base.toFixed(2)} s` : '',
      base ? ratio.toFixed(2) : '',
      `${target ?? ''}${ratio > target ? ' missed' : ''}`,
      grouped(rows / seconds),
      `${grouped(mebibytes)} MiB`,
    ]);
  }
} finally {
  await stage.close();
}
