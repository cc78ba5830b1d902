import path from 'node:path/posix';
import { parse, type Command, type Statement } from 'unbash';
import { unsupported } from '../../../runner/errors.js';
import { Shell } from './shell.js';
import { unwrap, type Wrapping } from './wrappers.js';

const KETTLE_PROGRAMS = { 'kitchen.sh': 'job', 'pan.sh': 'trans' } as const;
const LOG_SINKS = ['tee', 'logger'];
const DEEPEST_SCRIPT = 8;

/** One start of Pan or Kitchen. */
export interface KettleCall extends Wrapping {
  kind: 'job' | 'trans';
  words: string[];
  folder?: string;
}

interface Scope extends Wrapping {
  folder?: string;
  depth: number;
}

/** Reads a line's command as calls of which each starts if the one before it succeeds. */
export class CommandReader {
  readonly shell: Shell;
  readonly calls: KettleCall[] = [];
  readonly notes = new Set<string>();

  constructor(command: string, environment: ReadonlyMap<string, string>) {
    this.shell = new Shell(environment);
    const folder = environment.get('HOME');
    this.#readScript(command, { environment: new Map(environment), locks: [], folder, depth: 0 });
    if (this.calls.length === 0) throw unsupported('it runs neither pan.sh nor kitchen.sh');
  }

  #readScript(text: string, scope: Scope): void {
    if (scope.depth > DEEPEST_SCRIPT) throw unsupported('its shells nest too deeply');
    const { commands, errors } = parse(text);
    if (errors?.length) throw unsupported(`the shell cannot read it: ${errors[0].message}`);
    this.#readStatements(commands, scope);
  }

  #readStatements(statements: readonly Statement[], scope: Scope): void {
    const before = this.calls.length;
    for (const { command } of statements) {
      if (this.calls.length > before) {
        throw unsupported(
          'what follows ; or & runs even after a failure; join the commands with &&',
        );
      }
      this.#read(command, scope);
    }
  }

  #read(node: Statement['command'], scope: Scope): void {
    if (node.type === 'Command') return this.#readCommand(node, scope);
    if (node.type === 'Redirected') return this.#read(node.command, scope);
    if (node.type === 'BraceGroup') return this.#readStatements(node.body.commands, scope);
    if (node.type === 'Subshell') return this.#readStatements(node.body.commands, inner(scope));
    if (node.type === 'AndOr') {
      if (node.operators.includes('||'))
        throw unsupported('|| is not translated; a webhook notice can tell of a failure');
      if (
        node.commands.slice(0, -1).some((one) => one.type === 'Pipeline' && one.commands.length > 1)
      ) {
        throw unsupported(
          'what follows a pipe and && runs even after a failure; take the pipe out',
        );
      }
      return node.commands.forEach((one) => this.#read(one, scope));
    }
    if (node.type !== 'Pipeline' || node.prefixes.some(({ type }) => type === 'Negation')) {
      throw unsupported('a test, loop or function needs a shell');
    }
    const [first, ...sinks] = node.commands;
    const isLog = (one: (typeof sinks)[number]) =>
      one.type === 'Command' && LOG_SINKS.includes(path.basename(one.name?.value ?? ''));
    if (!sinks.every(isLog)) throw unsupported('a pipe is translated only into tee or logger');
    this.#read(first, scope);
  }

  #readCommand({ name, prefix, args }: Command, scope: Scope): void {
    const { shell } = this;
    const settings = prefix.flatMap((one) => (one.type === 'Assignment' ? one : []));
    const assigned = (one: (typeof settings)[number]): [string, string] => {
      if (one.value.type !== 'Word' || one.append) throw unsupported(`${one.text} needs a shell`);
      return [one.name, shell.text(one.value)];
    };
    if (!name) return settings.forEach((one) => this.#assign(...assigned(one), scope));
    const words = [name, ...args].flatMap((one) =>
      one.type === 'Word' ? shell.words(one) : assigned(one).join('='),
    );
    if (this.#readBuiltIn(words, scope)) return;
    const own = inner(scope);
    for (const one of settings) own.environment.set(...assigned(one));
    this.#readProgram(words, own);
  }

  /** A variable reaches programs only if it was exported. */
  #assign(name: string, value: string, { environment }: Scope): void {
    this.shell.variables.set(name, value);
    if (environment.has(name)) environment.set(name, value);
  }

  #readBuiltIn([name, ...args]: string[], scope: Scope): boolean {
    if (name === 'cd') {
      const [target = ''] = args;
      const isKnown = target.startsWith('/') || scope.folder !== undefined;
      scope.folder = isKnown ? path.resolve(scope.folder ?? '/', target) : undefined;
    } else if (name === 'export') {
      for (const [variable, ...value] of args.map((word) => word.split('='))) {
        if (value.length > 0) this.shell.variables.set(variable, value.join('='));
        scope.environment.set(variable, this.shell.variables.get(variable) ?? '');
      }
    } else if (name === '.' || name === 'source') {
      this.notes.add(
        `${path.basename(args[0] ?? '')} is not read; add what it sets to shared.yaml`,
      );
    } else return false;
    return true;
  }

  #readProgram(words: string[], scope: Scope): void {
    const inside = unwrap(words, scope, this.shell);
    if (typeof inside === 'string') {
      for (const [name, value] of scope.environment) this.shell.variables.set(name, value);
      return this.#readScript(inside, inner(scope));
    }
    const [program = '', ...rest] = inside;
    const kind = KETTLE_PROGRAMS[path.basename(program) as 'pan.sh'];
    if (typeof kind !== 'string') {
      const name = this.shell.fixed(program, "a program's name");
      throw unsupported(`it runs ${name}, which is neither pan.sh nor kitchen.sh`);
    }
    this.calls.push({ ...inner(scope), kind, words: rest });
  }
}

function inner(scope: Scope): Scope {
  const { environment, locks, depth } = scope;
  return { ...scope, environment: new Map(environment), locks: [...locks], depth: depth + 1 };
}
