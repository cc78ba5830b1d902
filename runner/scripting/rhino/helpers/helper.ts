/** One of Kettle's functions. Its arguments are the script's own values. */
export type Helper = (...args: unknown[]) => unknown;
export type Helpers = Record<string, Helper>;

/** JavaScript's own conversion, whatever the value. */
export const text = (value: unknown): string => (typeof value === 'string' ? value : String(value));

export const whole = (value: unknown): number => Math.round(Number(value)) || 0;

/** Gives `ifNull` if one of the first `count` arguments is null, and passes undefined on. */
export function guarded(count: number, helper: Helper, ifNull: unknown = null): Helper {
  return (...args) => {
    const checked = Math.min(count, args.length);
    for (let i = 0; i < checked; i++) {
      if (args[i] === null) return ifNull;
      if (args[i] === undefined) return undefined;
    }
    return helper(...args);
  };
}
