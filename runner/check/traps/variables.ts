import { findConnection } from '../../kettle/connections.js';
import type { CallGraph } from '../calls.js';
import type { Remark } from '../findings.js';
import { remarkOn, textsOf, type Part, type Survey } from '../survey.js';

const REFERENCE = /\$\{([^${}%]+)\}|%%([\w.]+)%%/g;
const SET_IN_SCRIPT = /setVariable\(\s*["']([^"']+)["']/g;

/** For each type, the tag of its SQL and the tag that turns substitution on. */
const SQL_TAGS: Partial<Record<string, [sql: string, substitution: string]>> = {
  TableInput: ['sql', 'variables_active'],
  ExecSQL: ['sql', 'replace_variables'],
  DBJoin: ['sql', 'replace_vars'],
  SQL: ['sql', 'useVariableSubstitution'],
  EVAL_TABLE_CONTENT: ['custom_sql', 'is_usevars'],
  WAIT_FOR_SQL: ['custom_sql', 'is_usevars'],
};

interface Setter {
  name: string;
  file: string;
  /** How many calls above its file the value reaches. */
  levels: number;
}

/** By the type of the part and its scope. Other scopes reach the top. */
const LEVELS: Partial<Record<string, number>> = {
  'SET_VARIABLES CURRENT_JOB': 0,
  'SET_VARIABLES PARENT_JOB': 1,
  'SetVariable PARENT_JOB': 1,
  'SetVariable GP_JOB': 2,
};

function namesIn(texts: string[]): string[] {
  const references = texts.flatMap((text) => [...text.matchAll(REFERENCE)]);
  return references.map(([, unix, windows]) => unix ?? windows);
}

/** The variables that a Set variables step or entry lists. */
function listedSetters({ type, element }: Part, file: string): Setter[] {
  if (type !== 'SetVariable' && type !== 'SET_VARIABLES') return [];
  return element.all('fields/field').map((field) => ({
    name: field.text('variable_name'),
    file,
    levels: LEVELS[`${type} ${field.text('variable_type')}`] ?? Infinity,
  }));
}

/** Names that a script sets, or that a caller passes down. */
function otherNames({ element }: Part): string[] {
  const scripts = textsOf(element).flatMap(({ content }) => [...content.matchAll(SET_IN_SCRIPT)]);
  const mapped = ['parameters', 'mappings/parameters'].flatMap((path) =>
    element.all(`${path}/variablemapping`).map((mapping) => mapping.text('variable')),
  );
  const passed = element.all('parameters/parameter').map((parameter) => parameter.text('name'));
  return [...scripts.map(([, name]) => name), ...mapped, ...passed];
}

/** Traps in variables, which may be set in one file and read in another. */
export class VariableTraps {
  readonly #surveys: readonly Survey[];
  readonly #calls: CallGraph;
  readonly #setters: Setter[];
  readonly #otherwiseDefined: Set<string>;

  /** `inProperties` are the names in the project's own properties files. */
  constructor(surveys: readonly Survey[], calls: CallGraph, inProperties: readonly string[]) {
    this.#surveys = surveys;
    this.#calls = calls;
    this.#setters = surveys.flatMap(({ file, parts }) =>
      parts.flatMap((part) => listedSetters(part, file)),
    );
    const names = surveys.flatMap(({ parts }) => parts.flatMap(otherNames));
    this.#otherwiseDefined = new Set([...names, ...inProperties]);
  }

  in(survey: Survey): Remark[] {
    const isPassed = this.#passedTo(survey);
    return survey.parts.flatMap((part) => [
      ...substitutionOff(part),
      ...namesUsedBy(part, survey)
        .filter((name) => survey.variables.get(name) === undefined && !isPassed(name))
        .flatMap((name) => this.#unreached(name, part, survey)),
    ]);
  }

  /** The variables that a part reads and that no file defines. */
  expectedBy(part: Part, survey: Survey): string[] {
    const isPassed = this.#passedTo(survey);
    const isSet = (name: string) => this.#setters.some((setter) => setter.name === name);
    return namesUsedBy(part, survey).filter((name) => !isPassed(name) && !isSet(name));
  }

  #passedTo(survey: Survey): (name: string) => boolean {
    const callers = this.#surveys.filter(({ file }) => this.#calls.reach(file).has(survey.file));
    const parameters = new Set(callers.flatMap((one) => one.parameters.map(({ name }) => name)));
    return (name) => parameters.has(name) || this.#otherwiseDefined.has(name);
  }

  #unreached(name: string, part: Part, { file, flow }: Survey): Remark[] {
    const setters = this.#setters.filter((setter) => setter.name === name);
    if (setters.length === 0) {
      return [remarkOn(part, 'undefined-variable', `nothing defines the variable ${name}`)];
    }
    // All steps start at once, so none sees what another of its transformation sets.
    const outside = setters.filter((setter) => !flow || setter.file !== file);
    if (outside.some((setter) => this.#reaches(setter, file))) return [];
    const where = outside.length === 0 ? 'by a step that runs beside it' : `in ${outside[0].file}`;
    const message = `the variable ${name} is set only ${where}, in a scope that never reaches it`;
    return [remarkOn(part, 'variable-scope', message)];
  }

  #reaches({ file, levels }: Setter, reader: string): boolean {
    // Where a file's callers are not known, anything may reach it.
    if (levels === Infinity || !this.#calls.isCalled(file)) return true;
    let scopes = [file];
    for (let level = 0; level < levels; level++) {
      scopes = [...scopes, ...scopes.flatMap((scope) => this.#calls.callersOf(scope))];
    }
    const isKnown = this.#calls.isCalled(reader) || this.#calls.reach(reader).has(file);
    return !isKnown || scopes.some((scope) => this.#calls.reach(scope).has(reader));
  }
}

function namesUsedBy(part: Part, { root, connections, variables }: Survey): string[] {
  const ofConnections = (connections.get(part) ?? []).flatMap((name) => {
    const found = findConnection(name, root!, variables);
    if (!found) return [];
    const { attributes, ...address } = found;
    return [...Object.values(address), ...attributes.values()];
  });
  const names = namesIn([...textsOf(part.element).map(({ content }) => content), ...ofConnections]);
  // A shell script has variables of its own.
  return part.type === 'SHELL' ? [] : [...new Set(names)];
}

function substitutionOff(part: Part): Remark[] {
  const [sqlTag, switchTag] = SQL_TAGS[part.type] ?? [];
  if (!sqlTag || !switchTag || /^[YT]/i.test(part.element.text(switchTag))) return [];
  const [reference] = part.element.text(sqlTag).match(REFERENCE) ?? [];
  if (!reference) return [];
  const message = `its SQL holds ${reference}, which goes to the database as written`;
  return [remarkOn(part, 'sql-substitution-off', message)];
}
