import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target/', 'demo/', 'tests/sites/', 'evals/', 'benches/sites/', 'benches/pulls/apps/'] },
  js.configs.recommended,
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.js'],
    languageOptions: { globals: { ...globals.browser, settings: 'readonly' } },
    rules: { 'no-unused-vars': ['error', { argsIgnorePattern: '^_' }] },
  },
  { files: ['src/driver/probe/signals.js'], languageOptions: { globals: { guardSockets: 'readonly' } } },
  {
    // The driver evaluates each of these by itself, and calls the function that it declares.
    files: ['src/**/*.js'],
    ignores: ['src/driver/probe/**'],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-unused-vars': ['error', { vars: 'local' }] },
  },
];
