import type { EtlRepository, EtlRepositoryStatus } from '../api/etlrepository.js';
import { html, type Content } from './html.js';
import { facts, nameColumns, readiness, table, timeOf, type Page } from './parts.js';

export function repositoriesPage(repositories: EtlRepository[]): Page {
  const list = table(
    repositories,
    {
      ...nameColumns('repositories', repositories),
      State: ({ status }) => readiness(status.conditions).badge,
      Source: sourceOf,
      Commit: ({ status }) => commitOf(status.current),
      Polled: ({ status }) => timeOf(status.lastPoll?.finishedAt),
      Message: ({ status }) => html`<span class="brief">${status.message}</span>`,
    },
    'There are no repositories.',
  );
  const body = html`<h1>Repositories</h1>
    <section>${list}</section>`;
  return { title: 'Repositories', section: 'repositories', body };
}

export function repositoryPage(repository: EtlRepository): Page {
  const { metadata, status } = repository;
  const { current, rejected } = status;
  const body = html`<h1>${metadata.name} ${readiness(status.conditions).badge}</h1>
    <p class="message">${status.message}</p>
    ${facts({
      Namespace: metadata.namespace,
      Source: sourceOf(repository),
      Commit: commitOf(current),
      Accepted: timeOf(current?.acceptedAt),
      'Files that can run': current && `${current.runnableFiles} of ${current.files}`,
      Polled: timeOf(status.lastPoll?.finishedAt),
    })}
    ${problemsOf('Rejected commit', rejected)} ${problemsOf('Current commit', current)}`;
  return { title: metadata.name, section: 'repositories', body };
}

function sourceOf({ spec: { git, flux } }: EtlRepository): string {
  if (!git) return `Flux GitRepository ${flux?.name}`;
  // A URL may have a token in place of a user.
  return [git.url.replace(/(?<=:\/\/)[^/]*@/, ''), git.ref].filter(Boolean).join(' at ');
}

function commitOf(version?: { commit: string }): Content {
  return version && html`<code>${version.commit.slice(0, 12)}</code>`;
}

function problemsOf(title: string, version: EtlRepositoryStatus['current' | 'rejected']): Content {
  if (!version) return undefined;
  const list = table(
    version.problems,
    {
      File: ({ file, line }) => (line ? `${file}:${line}` : file),
      'Step or entry': ({ step }) => step,
      Problem: ({ cause }) => cause,
    },
    'It has no problems.',
  );
  return html`<section>
    <h2>${title} ${commitOf(version)}</h2>
    ${list}
  </section>`;
}
