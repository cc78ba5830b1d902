/** Chinese, Japanese and Korean characters take two columns of a terminal. */
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g;

const widthOf = (text: string) => text.replace(WIDE, '..').length;

/** Aligns text in columns: the first to the left, and the others as `alignment` says. */
export function formatTable(rows: string[][], alignment: 'left' | 'right'): string {
  const cells = rows.map((row) => row.map(visible));
  const widths = cells[0].map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, widthOf(row[column])), 0),
  );
  const pad = (cell: string, column: number) => {
    const gap = ' '.repeat(widths[column] - widthOf(cell));
    return column === 0 || alignment === 'left' ? cell + gap : gap + cell;
  };
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/** Users' text must not move the cursor or break a line. */
export function visible(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => {
    return `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`;
  });
}
