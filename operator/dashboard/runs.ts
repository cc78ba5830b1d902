import { elapsed } from '../api/elapsed.js';
import type { EtlJob } from '../api/etljob.js';
import { html, type Content, type Html } from './html.js';
import { badge, nameColumns, table, timeOf, type Page } from './parts.js';

const MOST_RUNS = 500;

export function runsPage(jobs: EtlJob[]): Page {
  const body = html`<h1>Runs</h1>
    <section>${runsTable(jobs)}</section>`;
  return { title: 'Runs', section: 'runs', body };
}

/** Those that have not ended come first, and then the newest. */
export function runsTable(jobs: EtlJob[]): Html {
  const order = ({ status, metadata }: EtlJob) =>
    `${status.finishedAt ? 0 : 1} ${status.startedAt ?? metadata.creationTimestamp}`;
  const shown = jobs.toSorted((a, b) => order(b).localeCompare(order(a))).slice(0, MOST_RUNS);
  const list = table(
    shown,
    {
      ...nameColumns('runs', shown),
      State: stateOf,
      File: ({ spec }) => spec.file,
      Started: ({ status }) => timeOf(status.startedAt),
      Time: ({ status }) => durationOf(status),
      Message: ({ status }) => html`<span class="brief">${status.message}</span>`,
    },
    'There are no runs.',
  );
  const left = jobs.length - shown.length;
  return html`${list}${left > 0 && html`<p class="empty">${left} older runs are not shown.</p>`}`;
}

export function stateOf({ status: { phase = 'Pending', warnings = [] } }: EtlJob): Content {
  return [badge(phase), warnings.map((warning) => badge(warning, 'warning'))];
}

export function durationOf({ startedAt, finishedAt }: { startedAt?: string; finishedAt?: string }) {
  return startedAt && elapsed(startedAt, finishedAt, Date.now());
}
