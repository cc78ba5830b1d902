import type { RunDiagrams } from '../../runner/pod/diagrams.js';
import type { EntryStatus } from '../api/etljob-status.js';
import type { EtlJob } from '../api/etljob.js';
import { RUN_ANNOTATIONS } from '../api/etlschedule.js';
import { html, type Content, type Html } from './html.js';
import { badge, facts, link, pathOf, table, timeOf, type Page } from './parts.js';
import { pathOfEntry, RunGraphs } from './run-graphs.js';
import { durationOf, stateOf } from './runs.js';

export function runPage(job: EtlJob, diagrams: RunDiagrams): Page {
  const { entries = [], variables = {}, failure } = job.status;
  const graphs = new RunGraphs(diagrams, entries);
  const jobs = graphs.jobs.map((graph) =>
    section(graph.callers ?? graph.diagram.file, graphs.drawJob(graph)),
  );
  const transformations = entries
    .filter(({ steps }) => steps)
    .map((entry) =>
      section(pathOfEntry(entry), [graphs.drawTransformation(entry), stepsTable(entry)]),
    );
  const body = html`${heading(job)}
  ${failure?.logTail && section(`The last lines of ${failure.pod}`, html`<pre>${failure.logTail}</pre>`)}
  ${jobs} ${transformations} ${section('Entries', entriesTable(entries))}
  ${section(
    'Variables',
    table(Object.entries(variables), {
      Name: ([name]) => name,
      Value: ([, value]) => html`<code>${value}</code>`,
    }),
  )}`;
  return { title: job.metadata.name, section: 'runs', body };
}

export function logPage(job: EtlJob, log: string): Page {
  const body = html`${heading(job)}${section('Log', html`<pre>${log || 'It is empty.'}</pre>`)}`;
  const isFinal = job.status.finishedAt !== undefined;
  return { title: `Log of ${job.metadata.name}`, section: 'runs', body, isFinal };
}

function section(title: string, content: Content): Content {
  return (
    content &&
    html`<section>
      <h2>${title}</h2>
      ${content}
    </section>`
  );
}

function heading(job: EtlJob): Html {
  const { metadata, spec, status } = job;
  const schedule = metadata.annotations?.[RUN_ANNOTATIONS.schedule];
  const path = pathOf('runs', job);
  return html`<h1>
      ${metadata.name} ${stateOf(job)}
      <nav><a href="${path}">Overview</a><a href="${path}/log">Log</a></nav>
    </h1>
    <p class="message">${status.message}</p>
    ${facts({
      Namespace: metadata.namespace,
      File: spec.file,
      Run: status.runNumber,
      Retries: status.retries,
      Schedule: schedule && link('schedules', job, schedule),
      Tick: metadata.annotations?.[RUN_ANNOTATIONS.tick],
      Commit: status.source?.commit?.slice(0, 12),
      Started: timeOf(status.startedAt),
      Time: durationOf(status),
    })}`;
}

function entriesTable(entries: EntryStatus[]): Content {
  return table(entries, {
    Entry: pathOfEntry,
    State: ({ phase }) => badge(phase),
    Attempts: ({ attempts }) => attempts,
    Started: ({ startedAt }) => timeOf(startedAt),
    Time: durationOf,
    Pod: ({ pod }) => html`<code>${pod}</code>`,
    Message: ({ message }) => message,
  });
}

function stepsTable({ steps = [], pod, phase }: EntryStatus): Content {
  return table(steps, {
    Step: ({ name }) => name,
    Copy: ({ copy }) => copy,
    State: ({ state, errors }) => badge(errors > 0 ? 'Failed' : state),
    Read: ({ read }) => read,
    Written: ({ written }) => written,
    Input: ({ input }) => input,
    Output: ({ output }) => output,
    Updated: ({ updated }) => updated,
    Rejected: ({ rejected }) => rejected,
    'Rows/s': ({ rowsPerSecond }) => rowsPerSecond,
    Rowset: ({ outputFill: fill }) =>
      phase === 'Running' && html`<meter max="100" high="90" value="${fill}"></meter>${fill}%`,
    Blocked: ({ blockedSeconds }) => blockedSeconds && `${blockedSeconds}s`,
    Pod: (step) => html`<code>${step.pod ?? pod}</code>`,
  });
}
