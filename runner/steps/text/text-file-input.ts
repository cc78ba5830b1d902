import { defineTextInput } from './read/define-text-input.js';

export default defineTextInput(
  'TextFileInput',
  'Reads delimited or fixed-width text files, plain or compressed.',
  'String',
);
