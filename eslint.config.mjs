import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target/', 'demo/', 'tests/sites/', 'evals/', 'benches/sites/'] },
  js.configs.recommended,
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
  {
    // These files share one scope in the page. tsc sees them together and reports unknown names.
    files: ['src/**/*.js'],
    languageOptions: { sourceType: 'script', globals: globals.browser },
    rules: {
      'no-undef': 'off',
      'no-unused-vars': ['error', { vars: 'local', argsIgnorePattern: '^_' }],
    },
  },
];
