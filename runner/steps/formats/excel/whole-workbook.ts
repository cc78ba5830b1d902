import { createRequire } from 'node:module';
import type * as SheetJs from '@e965/xlsx';
import { BATCH_ROWS } from '../../../rows/batch.js';
import type { Doubt } from '../../files/doubts.js';
import { ERROR_CELL, isDateFormat, type Cell, type SheetRow, type Workbook } from './workbook.js';

/** The CommonJS build brings the code pages that Excel 95 files need. */
export const sheetJs = createRequire(import.meta.url)('@e965/xlsx') as typeof SheetJs;

function parseWorkbook(bytes: Buffer): SheetJs.WorkBook {
  const options = { dense: true, cellNF: true, cellText: false, cellHTML: false };
  return sheetJs.read(bytes, { type: 'buffer', ...options });
}

/** An xls or ods workbook, held in memory. */
export function readWholeWorkbook(bytes: Buffer, doubt: Doubt): Workbook {
  const book = parseWorkbook(bytes);
  return {
    sheetNames: book.SheetNames,
    startsIn1904: Boolean(book.Workbook?.WBProps?.date1904),
    *rows(name) {
      const toCell = createCellReader(doubt);
      const stored: (SheetJs.CellObject[] | undefined)[] = book.Sheets[name]['!data'] ?? [];
      let rows: SheetRow[] = [];
      for (const [index, cells] of stored.entries()) {
        if (cells) rows.push({ index, cells: cells.map(toCell) });
        if (rows.length < BATCH_ROWS) continue;
        yield rows;
        rows = [];
      }
      yield rows;
    },
  };
}

function createCellReader(doubt: Doubt): (cell?: SheetJs.CellObject) => Cell {
  const showsDate = new Map<string, boolean>();
  return (cell) => {
    if (cell?.t === 'e') doubt(ERROR_CELL);
    if (!cell || cell.t === 'e' || cell.t === 'z') return undefined;
    const { v: value, z: format } = cell;
    if (typeof value !== 'number' || typeof format !== 'string') return value as Cell;
    if (!showsDate.has(format)) showsDate.set(format, isDateFormat(format));
    return value >= 0 && showsDate.get(format) ? { serial: value } : value;
  };
}
