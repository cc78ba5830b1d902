/** Aligns text in columns: the first to the left, and the others as `alignment` says. */
export function formatTable(rows: string[][], alignment: 'left' | 'right'): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number) =>
    column === 0 || alignment === 'left'
      ? cell.padEnd(widths[column])
      : cell.padStart(widths[column]);
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
