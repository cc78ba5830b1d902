import type { EtlJobSpec } from '../../../operator/api/etljob-spec.js';
import type { Shell } from './shell.js';

const SECRET_NAME = 'crontab';
export const SECRET_WORDS = /passw|pwd|pass$|secret|token|credential|(api|access|private)_?key/i;

/** They describe the old server, its cron or its Java. */
const DROPPED =
  /^(PATH|SHELL|HOME|USER|LOGNAME|BASH_ENV|MAILTO|MAILFROM|CRON_TZ|RANDOM_DELAY|KETTLE_(HOME|JNDI_ROOT|REPOSITORY|USER|PASSWORD)|(\w+_)?(JAVA|JRE)(_HOME)?|CLASSPATH|LD_LIBRARY_PATH)$/;
const JAVA_OPTIONS = ['OPT', 'PENTAHO_DI_JAVA_OPTIONS'];
const LOCALES = ['LANG', 'LC_ALL'];

const ADVICE: Record<string, string | undefined> = {
  MAILTO: 'no mail is sent; --webhook or --webhook-secret tells of bad runs',
  KETTLE_HOME: 'put its kettle.properties into a Secret, and name that with --kettle-properties',
  KETTLE_JNDI_ROOT: 'put its jdbc.properties into a Secret, and set jdbcProperties in shared.yaml',
};

type Surroundings = Pick<
  EtlJobSpec,
  'timeZone' | 'locale' | 'encoding' | 'variables' | 'podTemplate'
>;

/** The fields of an EtlJob that stand for a call's environment. */
export function surroundingsOf(
  environment: ReadonlyMap<string, string>,
  shell: Shell,
  notes: Set<string>,
): Surroundings {
  const read = (name: string) => shell.fixed(environment.get(name) ?? '', `the variable ${name}`);
  const options = JAVA_OPTIONS.map(read)
    .join(' ')
    .matchAll(/-D([^=\s]+)=(?:"([^"]*)"|([^\s"]*))/g);
  const properties = Object.fromEntries(
    [...options].map(([, name, quoted, bare]) => [name, quoted ?? bare]),
  );
  const { 'user.timezone': timeZone, 'file.encoding': encoding, ...variables } = properties;
  const language = LOCALES.map(read).findLast(Boolean) ?? '';
  const [, locale, charset] = /^([a-z]{2,3}_[A-Z]{2})(?:\.([-\w]+))?/.exec(language) ?? [];

  const taken = [...JAVA_OPTIONS, ...LOCALES, 'TZ'];
  const kept = [...environment.keys()].filter(
    (name) => !DROPPED.test(name) && !taken.includes(name),
  );
  const env = kept.map((name) => {
    if (!SECRET_WORDS.test(name))
      return { name, value: read(name).replace(/\$(?=[$(])/g, () => '$$') };
    notes.add(`${name} is not written out; make it a key of the Secret ${SECRET_NAME}`);
    return { name, valueFrom: { secretKeyRef: { name: SECRET_NAME, key: name } } };
  });
  for (const [name, value] of environment) {
    if (value && Object.hasOwn(ADVICE, name)) notes.add(`${name}: ${ADVICE[name]}`);
  }
  return {
    timeZone: timeZone ?? (read('TZ') || undefined),
    locale,
    encoding: encoding ?? (/^utf-?8$/i.test(charset ?? 'utf8') ? undefined : charset),
    variables: Object.keys(variables).length > 0 ? variables : undefined,
    podTemplate: env.length > 0 ? { env } : undefined,
  };
}
