import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const REMOTION = ['react', 'react-dom', 'remotion', '@remotion/*'];
const NODE = ['node:*'];
const LAYERS = [
  'measurement',
  'system',
  'words',
  'parts',
  'films',
  'video',
  'render',
  'probe',
  'report',
  'cli',
];

/** Lets `files` import only from the named layers, and never from the banned modules. */
function layer(files, allowed, banned) {
  const others = LAYERS.filter((name) => !allowed.includes(name));
  const patterns = [
    { regex: `^(\\.\\./)+(${others.join('|')})/`, message: 'See the layers in docs/architecture.md.' },
    ...(banned.length > 0 ? [{ group: banned, message: 'This layer must work without it.' }] : []),
  ];
  return { files: [files], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['out', 'build'] },
  js.configs.recommended,
  {
    files: ['{src,scripts,bin}/**/*.{ts,tsx,js}', 'remotion.config.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      'no-undef': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  {
    files: ['test/**/*.{ts,tsx}', 'vitest*.config.ts'],
    extends: [tseslint.configs.recommended],
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
  layer('src/common/**', [], [...REMOTION, ...NODE]),
  layer('src/measurement/**', ['measurement'], [...REMOTION, ...NODE]),
  layer('src/words/**', ['measurement', 'words'], [...REMOTION, ...NODE]),
  layer('src/parts/**', ['measurement', 'words', 'parts', 'films'], [...NODE, 'remotion', '@remotion/*']),
  layer('src/system/**', ['measurement', 'system'], REMOTION),
  layer('src/probe/**', ['measurement', 'system', 'probe'], REMOTION),
  layer('src/report/**', ['measurement', 'report'], [...REMOTION, ...NODE]),
  layer(
    'src/films/**/*.ts',
    ['measurement', 'words', 'parts', 'films'],
    [...REMOTION, ...NODE, '*View', '*.view'],
  ),
  layer('src/films/**/*.tsx', ['parts', 'films'], [...NODE, 'remotion', '@remotion/*']),
  layer('src/video/**', ['words', 'parts', 'films', 'video'], NODE),
  layer('src/render/**', ['measurement', 'system', 'parts', 'films', 'render'], []),
);
