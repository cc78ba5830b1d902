import { failed } from '../../errors.js';
import { expanded, flag, group, text, type TagPath } from '../../kettle/settings.js';
import { currentTime } from '../../options.js';
import type { Step } from '../../transformation/step.js';
import { compileDateMask } from '../../values/date-mask.js';

const USUAL_TAGS = {
  name: 'file/name',
  extension: 'file/extention',
  addsCopy: 'file/split',
  addsPartition: 'file/haspartno',
  addsDate: 'file/add_date',
  addsTime: 'file/add_time',
  usesMask: 'file/SpecifyFormat',
  mask: 'file/date_time_format',
};

/** How an output step names its file. Give the tags that differ, and `[]` for one that it lacks. */
export function outputNameSetting(own: Partial<Record<keyof typeof USUAL_TAGS, TagPath>> = {}) {
  const tags = { ...USUAL_TAGS, ...own };
  return group({
    name: expanded(tags.name),
    extension: expanded(tags.extension),
    addsCopy: flag(tags.addsCopy),
    addsPartition: flag(tags.addsPartition),
    addsDate: flag(tags.addsDate),
    addsTime: flag(tags.addsTime),
    usesMask: flag(tags.usesMask),
    mask: text(tags.mask),
  });
}

export type OutputName = ReturnType<ReturnType<typeof outputNameSetting>['read']>;

/** The name with its date, time, copy, partition, split number and extension, in that order. */
export function buildOutputName(step: Step, naming: OutputName, split?: number): string {
  const { name, extension, addsCopy, addsPartition, addsDate, addsTime, usesMask, mask } = naming;
  if (name === '') throw failed('no file name is set');
  const stamp = (pattern: string) => compileDateMask(pattern).format(currentTime(step.run.options));
  const masked = usesMask && mask !== '';
  const parts = [
    masked ? name + stamp(mask) : name,
    !masked && addsDate && stamp('yyyyMMdd'),
    !masked && addsTime && stamp('HHmmss'),
    addsCopy && step.copy.number,
    addsPartition && (step.copy.partitionId ?? 'null'),
    split ?? false,
  ];
  const base = parts.filter((part) => part !== false).join('_');
  return extension === '' ? base : `${base}.${extension}`;
}

/** The `affinity` of an output step: writers that may share a file must see each other. */
export function outputAffinity({ name, extension, addsCopy, addsPartition }: OutputName): string[] {
  const isOwn = name === '' || addsCopy || addsPartition || name.includes('Internal.Step.');
  return isOwn ? [] : [`file:${name}.${extension}`];
}
