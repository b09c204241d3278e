import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import ts from 'typescript-eslint';

// Each layer may import its own and those before it, but a connector never imports another.
const layers = ['contracts', 'pure', 'engine', 'drivers', 'connector', 'adapters', 'runtime', 'nest', 'app', 'tools'];
const firstNestLayer = layers.indexOf('nest');
const depConstraints = layers.map((layer, index) => ({
  sourceTag: `layer:${layer}`,
  onlyDependOnLibsWithTags: layers.slice(0, layer === 'connector' ? index : index + 1).map((name) => `layer:${name}`),
  bannedExternalImports: index < firstNestLayer ? ['@nestjs/*'] : [],
}));

const tests = ['**/*.test.ts', 'apps/e2e/**/*.ts'];

export default ts.config(
  { ignores: ['dist', '.nx', '.millrace*'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  { files: ['**/*.{ts,tsx}'], extends: [ts.configs.recommended] },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: tests,
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project: './tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': [
        'error',
        { depConstraints, checkDynamicDependenciesExceptions: ['@millrace/*'] },
      ],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ['apps/console/src/**/*.{ts,tsx}'],
    ignores: tests,
    languageOptions: { parserOptions: { project: './apps/console/tsconfig.json' } },
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  { files: tests, rules: { '@typescript-eslint/no-explicit-any': 'off' } },
);
