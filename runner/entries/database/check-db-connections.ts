import { setTimeout } from 'node:timers/promises';
import { validateConnection } from '../../databases/target.js';
import { defineEntry } from '../../job/declaration.js';
import { choice, expandedInteger, group, list, text } from '../../kettle/settings.js';
import { HOUR, MINUTE, SECOND } from '../../values/calendar.js';
import { withConnection } from './define.js';

export default defineEntry({
  ids: ['CHECK_DB_CONNECTIONS'],
  summary: 'Is true if every listed connection opens.',
  settings: {
    checks: list(
      'connections/connection',
      group({
        name: text('name'),
        holdFor: expandedInteger('waitfor', 0),
        unit: choice<number>(
          'waittime',
          { millisecond: 1, second: SECOND, minute: MINUTE, hour: HOUR },
          1,
        ),
      }),
    ),
  },
  connections: ({ checks }) => checks.map(({ name }) => name),
  validate(context) {
    const scope = { ...context, root: context.job.element };
    for (const { name } of context.settings.checks) validateConnection(name, scope);
  },
  async run(entry) {
    const { settings, result, signal } = entry;
    let opened = 0;
    for (const { name, holdFor, unit } of settings.checks) {
      try {
        await withConnection(entry, name, () =>
          setTimeout(Math.max(0, holdFor * unit), undefined, { signal }),
        );
        opened++;
      } catch (error) {
        signal.throwIfAborted();
        entry.addError(error);
      }
    }
    result.counts = { ...result.counts, written: opened };
    return opened === settings.checks.length;
  },
});
