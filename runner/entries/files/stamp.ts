import { derived, flag, group, text, type Setting } from '../../kettle/settings.js';
import { compileDateMask } from '../../values/date-mask.js';

/** The mask of what is added to a file's name; empty if nothing is. */
export function stampMask(tags: {
  date: string;
  time: string;
  usesMask: string;
  mask: string;
}): Setting<string> {
  const parts = group({
    date: flag(tags.date),
    time: flag(tags.time),
    usesMask: flag(tags.usesMask),
    mask: text(tags.mask),
  });
  return derived(parts, ({ date, time, usesMask, mask }) =>
    usesMask && mask !== '' ? mask : `${date ? '_yyyyMMdd' : ''}${time ? '_HHmmssSSS' : ''}`,
  );
}

const MASK_TAGS = { usesMask: 'SpecifyFormat', mask: 'date_time_format' };

export const fileStamp = stampMask({ ...MASK_TAGS, date: 'add_date', time: 'add_time' });
export const archiveStamp = stampMask({ ...MASK_TAGS, date: 'adddate', time: 'addtime' });

/** What Kettle adds to a name in an archive entry to make it unique. */
export const UNIQUE_STAMP = 'yyyyMMdd_HHmmssSSS';

export function withoutExtension(name: string): string {
  return name.replace(/\.[^./\\]*$/, '');
}

export function stamped(name: string, mask: string, time: number, beforeExtension = true): string {
  if (mask === '') return name;
  const stem = beforeExtension ? withoutExtension(name) : name;
  return stem + compileDateMask(mask).format(time) + name.slice(stem.length);
}
