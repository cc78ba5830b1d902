import { withoutReplacedConnections } from '../../runner/check/pod-run.js';
import { isScript, type RunSurvey } from '../../runner/check/run-survey.js';
import type { Survey } from '../../runner/check/survey.js';
import { PROTOCOLS, resolveTarget } from '../../runner/databases/target.js';
import { findConnection } from '../../runner/kettle/connections.js';
import type { VariableValues } from '../../runner/kettle/variables.js';

export const PLACEHOLDER = 'CHANGE_ME';

/** Every pod has these. */
const BUILT_IN = /^(Internal|java|user|os|file|path|line)\.|^KETTLE_HOME$/;

function isSecretName(name: string): boolean {
  return /pass|pwd|secret|token|credential|key$/i.test(name);
}

/** A URL for each connection that the run uses, with all that is known of it but the password. */
export function connectionSkeletons({ surveys }: RunSurvey): Record<string, string> {
  const urls = new Map<string, [name: string, url: string]>();
  for (const survey of surveys) {
    for (const name of [...survey.connections.values()].flat().filter(Boolean)) {
      // Kettle matches these names in any letter case.
      if (!urls.has(name.toLowerCase())) urls.set(name.toLowerCase(), [name, urlOf(name, survey)]);
    }
  }
  return Object.fromEntries(urls.values());
}

function urlOf(name: string, { root, variables }: Survey): string {
  try {
    const { protocol, user, host, port, database } = resolveTarget(name, {
      root: root!,
      variables,
      options: {},
    });
    const account = `${encodeURIComponent(user) || 'USER'}:${PLACEHOLDER}`;
    const server = (host.includes(':') ? `[${host}]` : host) + (port && `:${port}`);
    const isSid = protocol === 'oracle' && !database.startsWith('/');
    const plain = encodeURIComponent(database.replace(/^\//, ''));
    return `${protocol}://${account}@${server}/${isSid ? `?sid=${plain}` : plain}`;
  } catch {
    const protocol = PROTOCOLS.get(findConnection(name, root!, variables)?.type ?? '');
    return `${protocol ?? 'postgres'}://USER:${PLACEHOLDER}@HOST/DATABASE`;
  }
}

/** What the files read and do not define, with this machine's value where that is no secret. */
export function variableSkeletons(
  run: RunSurvey,
  connections: VariableValues,
  local: VariableValues,
) {
  const names = run.surveys
    .map((survey) => withoutReplacedConnections(survey, { connections }))
    .flatMap((survey) =>
      survey.parts
        .filter((part) => !isScript(part))
        .flatMap((part) => run.variableTraps.expectedBy(part, survey)),
    )
    .filter((name) => !BUILT_IN.test(name));
  const plain: VariableValues = {};
  const secret: VariableValues = {};
  for (const name of names) {
    const holdsPassword = /^Encrypted |password=|:\/\/[^/]*:[^/]*@/i.test(local[name] ?? '');
    if (isSecretName(name) || holdsPassword) secret[name] = PLACEHOLDER;
    else plain[name] = local[name] ?? PLACEHOLDER;
  }
  return { plain, secret };
}
