import type { EtlScheduleStatus, LedgerRange, TickOutcome } from '../../api/etlschedule-status.js';
import { addDays, dayOfTick, Timetable } from './timetable.js';

export const MOST_RANGES = 1000;

/** `Forgotten`: it may have been loaded, so nothing runs it unasked. */
export type TickRecord = TickOutcome | 'Forgotten';

type Stored = Pick<EtlScheduleStatus, 'ledger' | 'forgottenUntil'>;

/**
 * How ticks ended, as ranges of neighbours with one outcome. A range keeps its own cron line, so
 * that a new line never makes it cover a tick that did not run.
 */
export class Ledger {
  readonly #timeZone: string | undefined;
  readonly #timetables = new Map<string, Timetable>();
  #ranges: LedgerRange[];
  #forgottenUntil: string | undefined;

  constructor({ ledger = [], forgottenUntil }: Stored, timeZone?: string) {
    this.#ranges = ledger;
    this.#forgottenUntil = forgottenUntil;
    this.#timeZone = timeZone;
  }

  get stored(): Stored {
    const ledger = this.#ranges.length > 0 ? this.#ranges : undefined;
    return { ledger, forgottenUntil: this.#forgottenUntil };
  }

  outcomeOf(id: string): TickRecord | undefined {
    const isForgotten =
      this.#forgottenUntil !== undefined && compare(id, this.#forgottenUntil) <= 0;
    return this.#rangeOf(id)?.outcome ?? (isForgotten ? 'Forgotten' : undefined);
  }

  /** `schedule` is the cron line that is in force. A later outcome replaces an earlier one. */
  record(id: string, outcome: TickOutcome, schedule: string): void {
    const old = this.#rangeOf(id);
    if (old?.outcome === outcome) return;
    if (old) this.#replace([old], this.#without(old, id));

    const [before, after] = this.#neighbours(id, schedule);
    const alike = this.#ranges.filter(
      (one) => one.outcome === outcome && one.schedule === schedule,
    );
    const left = alike.find(({ to }) => to === before);
    const right = alike.find(({ from }) => from === after);
    const joined = { from: left?.from ?? id, to: right?.to ?? id, outcome, schedule };
    this.#replace([left, right], [joined]);
    while (this.#ranges.length > MOST_RANGES) this.#forgetOldest();
  }

  #rangeOf(id: string): LedgerRange | undefined {
    return this.#ranges.find(({ from, to, schedule }) => {
      if (id === from || id === to) return true;
      return compare(from, id) < 0 && compare(id, to) < 0 && this.#timetable(schedule).find(id);
    });
  }

  #without(range: LedgerRange, id: string): LedgerRange[] {
    const [before, after] = this.#neighbours(id, range.schedule);
    return [
      ...(id !== range.from && before ? [{ ...range, to: before }] : []),
      ...(id !== range.to && after ? [{ ...range, from: after }] : []),
    ];
  }

  /** In the order of ids, which in a repeated hour is not that of time. A foreign tick has none. */
  #neighbours(id: string, schedule: string): string[] {
    const timetable = this.#timetable(schedule);
    const idsOn = (day: string) =>
      timetable
        .ticksOn(day)
        .map((tick) => tick.id)
        .sort();
    const beyond = (day: string, step: 1 | -1): string => {
      for (let other = addDays(day, step); ; other = addDays(other, step)) {
        const nearest = idsOn(other).at(step === 1 ? 0 : -1);
        if (nearest) return nearest;
      }
    };
    const day = dayOfTick(id);
    const ids = idsOn(day);
    const index = ids.indexOf(id);
    if (index < 0) return [];
    return [ids[index - 1] ?? beyond(day, -1), ids[index + 1] ?? beyond(day, 1)];
  }

  #replace(old: (LedgerRange | undefined)[], fresh: LedgerRange[]): void {
    const kept = this.#ranges.filter((range) => !old.includes(range));
    this.#ranges = [...kept, ...fresh].sort((a, b) => compare(a.from, b.from));
  }

  #forgetOldest(): void {
    const [{ to }, ...rest] = this.#ranges;
    this.#ranges = rest;
    if (compare(to, this.#forgottenUntil ?? '') > 0) this.#forgottenUntil = to;
  }

  #timetable(schedule: string): Timetable {
    if (!this.#timetables.has(schedule)) {
      this.#timetables.set(schedule, new Timetable({ schedule, timeZone: this.#timeZone }));
    }
    return this.#timetables.get(schedule)!;
  }
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
