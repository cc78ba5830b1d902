import { setTimeout } from 'node:timers/promises';
import { failed, messageOf } from '../../errors.js';
import { expandedInteger, flag } from '../../kettle/settings.js';
import { SECOND } from '../../values/calendar.js';
import { defineDatabaseEntry, withConnection } from './define.js';
import { prepareCount, rowCountSettings } from './row-count.js';

const USUAL_CYCLE_SECONDS = 60;

export default defineDatabaseEntry({
  ids: ['WAIT_FOR_SQL'],
  summary: 'Waits until a table or a query has a number of rows.',
  settings: {
    ...rowCountSettings,
    wanted: expandedInteger('rows_count_value', 0),
    timeout: expandedInteger('maximum_timeout', 0),
    cycle: expandedInteger('check_cycle_time', USUAL_CYCLE_SECONDS),
    succeedsOnTimeout: flag('success_on_timeout'),
  },
  async run(entry, database) {
    // That connection showed that the server is there. A long wait would outlive it.
    await database.close();
    const { settings, result, signal, log } = entry;
    const count = prepareCount(entry, settings.wanted);
    const deadline = settings.timeout > 0 ? Date.now() + settings.timeout * SECOND : Infinity;
    const cycle = (settings.cycle > 0 ? settings.cycle : USUAL_CYCLE_SECONDS) * SECOND;
    for (;;) {
      // What it waits for may be the table itself, so an error is only logged.
      const counted = await withConnection(entry, entry.element.text('connection'), count).catch(
        (error: unknown) => log.warn(messageOf(error)),
      );
      if (counted?.passes) {
        result.rows = [...result.rows, ...counted.rows];
        return true;
      }
      const left = deadline - Date.now();
      if (left <= 0 && settings.succeedsOnTimeout) return true;
      if (left <= 0) throw failed(`the rows did not come within ${settings.timeout} seconds`);
      await setTimeout(Math.min(cycle, left), undefined, { signal });
    }
  },
});
