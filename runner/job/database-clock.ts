import type { Failure } from '../errors.js';
import { runningEntries, type JobModel } from '../kettle/job.js';
import { runningSteps, type TransformationModel } from '../kettle/transformation.js';
import type { XmlElement } from '../kettle/xml.js';

const REFUSAL = "reads the database's clock, which cannot be pinned";

const SQL_TAG = /sql|^query$/i;
const COMMENT_OR_TEXT = /--[^\n]*|\/\*.*?\*\/|'[^']*'|"[^"]*"/gs;

const CLOCK_WORDS =
  /(?<![\w.${])(current[_ ](date|time|timestamp)|localtime(stamp)?|sys(date|timestamp)|utc_(date|time|timestamp))(?![\w}])/i;
const CLOCK_CALLS =
  /\b(now|today|curdate|curtime|get(utc)?date|sys(utc)?datetime(offset)?|timeofday|(clock|statement|transaction)_timestamp|unix_timestamp)\s*\(\s*(\d\s*)?\)/i;
/** PostgreSQL and SQLite take these for times. */
const CLOCK_TEXTS = /^'(now|today|yesterday|tomorrow)'$/i;

/** The first place where SQL asks the database for the time. */
export function findDatabaseClock(model: JobModel | TransformationModel): Failure | undefined {
  const isJob = 'copies' in model;
  for (const { name, element } of isJob ? runningEntries(model) : runningSteps(model)) {
    for (const { content, line } of statementsOf(element)) {
      const clock = clockIn(content);
      if (!clock) continue;
      const place = { file: model.file, line, [isJob ? 'entry' : 'step']: name };
      return { code: 'Usage', ...place, cause: `${clock} ${REFUSAL}` };
    }
  }
  return undefined;
}

export function isClockRefusal({ cause }: { cause: string }): boolean {
  return cause.endsWith(REFUSAL);
}

function statementsOf(element: XmlElement): XmlElement[] {
  const own = SQL_TAG.test(element.tag) ? [element] : [];
  return [...own, ...element.children.flatMap(statementsOf)];
}

function clockIn(sql: string): string | undefined {
  const bare = sql.replace(COMMENT_OR_TEXT, "''");
  const call = CLOCK_WORDS.exec(bare) ?? CLOCK_CALLS.exec(bare);
  return call?.[0] ?? sql.match(COMMENT_OR_TEXT)?.find((text) => CLOCK_TEXTS.test(text));
}
