import { defineTextInput } from './read/define-text-input.js';

export default defineTextInput(
  'OldTextFileInput',
  'The deprecated form of TextFileInput, with the same settings.',
  'Integer',
);
