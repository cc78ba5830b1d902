import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Top to bottom. A folder may import from its own layer and from those below it. */
const LAYERS = [
  ['cli'],
  ['operator'],
  ['runner/pod', 'runner/local', 'runner/check', 'runner/diagram'],
  ['runner/steps', 'runner/entries'],
  ['runner/job'],
  ['runner/transformation'],
  [
    'runner/transport',
    'runner/databases',
    'runner/files',
    'runner/clients',
    'runner/scripting',
    'runner/telemetry',
  ],
  ['runner/kettle'],
  ['runner/rows'],
  ['runner/values'],
];

function forbidUpwardImports(folders, depth) {
  const above = LAYERS.slice(0, depth).flat();
  const names = above.map((folder) => folder.replace('runner/', ''));
  const pattern = {
    regex: `^(\\.\\./)+(runner/)?(${names.join('|')})/`,
    message: 'Imports run downward only: see LAYERS in eslint.config.js.',
  };
  return {
    files: folders.map((folder) => `${folder}/**/*.ts`),
    rules: { 'no-restricted-imports': depth === 0 ? 'off' : ['error', { patterns: [pattern] }] },
  };
}

export default defineConfig(
  { ignores: ['dist', '.cluster', 'proto/generated', 'test/conformance/cases'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  LAYERS.map(forbidUpwardImports),
);
