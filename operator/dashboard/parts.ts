import type { Condition } from '../api/conditions.js';
import type { KubeObject } from '../kube/collection.js';
import { html, type Content, type Html } from './html.js';

export const SECTIONS = { runs: 'Runs', schedules: 'Schedules', repositories: 'Repositories' };

export type Section = keyof typeof SECTIONS;

export interface Page {
  title: string;
  section?: Section;
  body: Html;
  /** It will not change, so the browser need not ask again. */
  isFinal?: boolean;
}

export type Tone = 'running' | 'succeeded' | 'failed' | 'warning';

const TONES: Record<string, Tone | undefined> = {
  Running: 'running',
  Working: 'running',
  Succeeded: 'succeeded',
  Entered: 'succeeded',
  Done: 'succeeded',
  Failed: 'failed',
  Lost: 'failed',
  Missed: 'warning',
  WaitingForOutput: 'warning',
};

export function toneOf(state: string): Tone | undefined {
  return TONES[state];
}

/** `scope` says which cluster and namespace the page is about. */
export function frame({ title, section, body, isFinal }: Page, scope: string): Html {
  const tabs = Object.entries(SECTIONS).map(
    ([path, label]) =>
      html`<a href="/${path}" aria-current="${String(path === section)}">${label}</a>`,
  );
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Samovar</title>
        <link rel="stylesheet" href="/style.css" />
        <script src="/refresh.js" type="module"></script>
      </head>
      <body>
        <header>
          <strong>Samovar</strong>
          <nav>${tabs}</nav>
          <span id="stale" hidden>Not up to date</span>
          <span class="scope">${scope}</span>
        </header>
        <main data-live="${String(!isFinal)}">${body}</main>
      </body>
    </html>`;
}

export function pathOf(section: Section, { metadata }: KubeObject, name = metadata.name): string {
  return `/${section}/${metadata.namespace}/${encodeURIComponent(name)}`;
}

/** To the object itself, or by name to another in its namespace. */
export function link(section: Section, object: KubeObject, name = object.metadata.name): Html {
  return html`<a href="${pathOf(section, object, name)}">${name}</a>`;
}

export function badge(state: string, tone = toneOf(state)): Html {
  return html`<span class="badge ${tone}"
    >${state.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)}</span
  >`;
}

export function readiness(conditions: Condition[] = []): { badge: Html; message?: string } {
  const ready = conditions.find(({ type }) => type === 'Ready');
  if (!ready) return { badge: badge('New') };
  const isStalled = conditions.some(({ type }) => type === 'Stalled');
  const tone = ready.status === 'True' ? 'succeeded' : isStalled ? 'failed' : 'warning';
  const shown = ready.reason === 'Suspended' ? badge(ready.reason) : badge(ready.reason, tone);
  return { badge: shown, message: ready.message };
}

export function timeOf(time?: string): Content {
  return time && html`<time>${time.slice(0, 19).replace('T', ' ')} UTC</time>`;
}

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** Leaves out what has no value. */
export function facts(items: Record<string, Content>): Html {
  const known = Object.entries(items).filter(([, value]) => value);
  return html`<dl>
    ${known.map(
      ([label, value]) =>
        html`<div>
          <dt>${label}</dt>
          <dd>${value}</dd>
        </div>`,
    )}
  </dl>`;
}

export type Columns<Row> = Record<string, (row: Row) => Content>;

/** Numbers are aligned to the right. A column with nothing in it is left out. */
export function table<Row>(rows: Row[], columns: Columns<Row>, whenEmpty?: string): Content {
  if (rows.length === 0) return whenEmpty && html`<p class="empty">${whenEmpty}</p>`;
  const filled = Object.entries(columns)
    .map(([heading, cellOf]) => ({ heading, cells: rows.map(cellOf) }))
    .filter(({ cells }) => cells.some(Boolean))
    .map((column) => ({ ...column, look: typeof column.cells[0] === 'number' && 'number' }));
  const cell = (content: Content) => (typeof content === 'number' ? formatCount(content) : content);
  const lines = rows.map(
    (_, row) =>
      html`<tr>
        ${filled.map(({ cells, look }) => html`<td class="${look}">${cell(cells[row])}</td>`)}
      </tr>`,
  );
  const headings = filled.map(({ heading, look }) => html`<th class="${look}">${heading}</th>`);
  return html`<div class="wide">
    <table>
      <thead>
        <tr>
          ${headings}
        </tr>
      </thead>
      <tbody>
        ${lines}
      </tbody>
    </table>
  </div>`;
}

/** The first columns of a list. The namespace is shown only if there are several. */
export function nameColumns<Row extends KubeObject>(section: Section, rows: Row[]): Columns<Row> {
  const isMixed = new Set(rows.map(({ metadata }) => metadata.namespace)).size > 1;
  return {
    Name: (row) => link(section, row),
    Namespace: ({ metadata }) => isMixed && metadata.namespace,
  };
}
