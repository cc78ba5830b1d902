import type { Blocker, CheckedFile, CheckReport } from './check.js';
import { FIXES } from './findings.js';

export function formatCheckReport({ files, blockers, jobs }: CheckReport): string {
  const codes = new Set(files.flatMap(({ findings }) => findings.map(({ code }) => code)));
  const blockedJobs = jobs.filter((job) => job.blockers.length > 0);
  const runnable = files.filter((file) => file.runnable).length;
  const sections = [
    files.flatMap(describeFile),
    titled(
      'Fixes:',
      [...codes].map((code) => `${code}: ${FIXES[code]}`),
    ),
    ...blockedJobs.map((job) => titled(`Blocking ${job.path}:`, job.blockers.map(describeBlocker))),
    titled('Blockers, the most frequent first:', blockers.map(describeBlocker)),
    [
      `${runnable} of ${files.length} files can run.`,
      ...(jobs.length > 0
        ? [`${jobs.length - blockedJobs.length} of ${jobs.length} top-level jobs can run.`]
        : []),
    ],
  ];
  const written = sections.filter((lines) => lines.length > 0);
  return written.map((lines) => lines.join('\n')).join('\n\n');
}

function titled(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [title, ...lines.map((line) => `  ${line}`)];
}

function describeFile({ path, findings }: CheckedFile): string[] {
  return findings.map(({ severity, code, step, line, message }) => {
    const place = line === undefined ? path : `${path}:${line}`;
    return `${place}: ${severity} ${code}: ${step === null ? '' : `"${step}": `}${message}`;
  });
}

function describeBlocker({ message, files }: Blocker): string {
  return `${files} ${files === 1 ? 'file' : 'files'}: ${message}`;
}
