import {
  choice,
  derived,
  expandedInteger,
  flag,
  group,
  type Setting,
} from '../../../kettle/settings.js';
import type { Look } from './write/editable.js';

const FONTS = {
  arial: 'Arial',
  courier: 'Courier New',
  tahoma: 'Tahoma',
  times: 'Times New Roman',
};
const UNDERLINES = {
  no: 0,
  single: 1,
  double: 2,
  single_accounting: 0x21,
  double_accounting: 0x22,
};
const ALIGNMENTS = { general: 0, left: 1, center: 2, right: 3, fill: 4, justify: 5 };
const ROTATIONS = {
  horizontal: 0,
  plus_45: 45,
  plus_90: 90,
  minus_45: 135,
  minus_90: 180,
  stacked: 255,
  vertical: 255,
};

/** Excel's palette from its first place on, by Kettle's names. A dash is one that Kettle lacks. */
const PALETTE = `black white red bright_green blue yellow pink turquoise dark_red green dark_blue
  dark_yellow violet teal grey_25pct grey_50pct periwinklepct - ivory - dark_purple coral ocean_blue
  ice_blue - - - turqoise - - - - sky_blue light_turquoise light_green very_light_yellow pale_blue
  rose lavender tan light_blue aqua lime gold light_orange orange blue_grey grey_40pct dark_teal
  sea_green dark_green olive_green brown plum - grey_80pct`.split(/\s+/);
const FIRST_COLOUR = 8;
const COLOURS: Record<string, number | undefined> = {
  ...Object.fromEntries(PALETTE.map((name, index) => [name, FIRST_COLOUR + index])),
  none: undefined,
};

function fontShape(part: 'header' | 'row') {
  return {
    font: choice(`custom/${part}_font_name`, FONTS, FONTS.arial),
    size: derived(expandedInteger(`custom/${part}_font_size`, 10), (size) => Math.max(size, 1)),
    colour: choice(`custom/${part}_font_color`, COLOURS, undefined),
    background: choice(`custom/${part}_background_color`, COLOURS, undefined),
  };
}

export const ROW_LOOK: Setting<Look> = group(fontShape('row'));

export const HEADER_LOOK: Setting<Look> = group({
  ...fontShape('header'),
  isBold: flag('custom/header_font_bold'),
  isItalic: flag('custom/header_font_italic'),
  underline: choice('custom/header_font_underline', UNDERLINES, UNDERLINES.no),
  rotation: choice('custom/header_font_orientation', ROTATIONS, ROTATIONS.horizontal),
  alignment: choice('custom/header_alignment', ALIGNMENTS, ALIGNMENTS.left),
});
