import vm from 'node:vm';

type Action<T> = (argument: T) => void;

/** Calls the actions in order. Each gets a call of its own, which V8 inlines as it cannot a loop's. */
export function inSequence<T>(actions: readonly Action<T>[]): Action<T> {
  const names = actions.map((_, index) => `action${index}`);
  const calls = names.map((name) => `${name}(argument);`).join('');
  const bind = vm.compileFunction(`return (argument) => {${calls}};`, names);
  return (bind as (...all: Action<T>[]) => Action<T>)(...actions);
}
