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
  'pictures',
  'video',
  'render',
  'probe',
  'report',
  'cli',
];

const NO_PLAYER = [...NODE, 'remotion', '@remotion/*'];

const ONLY_AT_THE_DOOR = {
  regex: '/(props|door|inline-files)$|/measurement/formats/',
  message: 'Only films/door.ts knows the props and reads documents.',
};
const NO_DIAGNOSING = {
  regex: '/analysis/',
  importNames: ['analyze', 'analyzeStep', 'compare', 'seriesOf'],
  message: 'Diagnose once, in films/door.ts.',
};
const NO_ACTS = { regex: '/acts/', message: 'What two acts share belongs in films/scenes/ or parts/.' };
const NO_SIBLING = { ...NO_ACTS, regex: '^\\.\\./[^.]|^\\.\\.$|/acts(/|$)' };
const TYPES_ONLY = {
  regex: '/measurement/analysis/',
  allowTypeImports: true,
  message: 'Words judge nothing.',
};
const PAST_THE_DOOR = [ONLY_AT_THE_DOOR, NO_DIAGNOSING];
const OF_FILMS = ['measurement', 'words', 'parts', 'films'];

/** Lets `files` import only from the named layers, and never from the banned modules. */
function layer(files, allowed, banned, more = []) {
  const others = LAYERS.filter((name) => !allowed.includes(name));
  const patterns = [
    { regex: `^(\\.\\./)+(${others.join('|')})/`, message: 'See the layers in docs/architecture.md.' },
    ...(banned.length > 0 ? [{ group: banned, message: 'This layer must work without it.' }] : []),
    ...more,
  ];
  return { files: [files], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['out', 'build', 'dist'] },
  js.configs.recommended,
  {
    files: ['{src,scripts,bin}/**/*.{ts,tsx,js}', 'remotion.config.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: true } },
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
  layer('src/words/**', ['measurement', 'words'], [...REMOTION, ...NODE], [TYPES_ONLY]),
  layer('src/parts/**', ['words', 'parts'], NO_PLAYER),
  layer('src/system/**', ['measurement', 'system'], REMOTION),
  layer('src/probe/**', ['measurement', 'system', 'probe'], REMOTION),
  layer('src/report/**', ['measurement', 'words', 'report'], [...REMOTION, ...NODE]),
  layer('src/films/**', OF_FILMS, NO_PLAYER, [...PAST_THE_DOOR, NO_ACTS]),
  layer('src/films/acts/*/**', OF_FILMS, NO_PLAYER, [...PAST_THE_DOOR, NO_SIBLING]),
  layer('src/films/subjects/**', OF_FILMS, [...REMOTION, ...NODE], [...PAST_THE_DOOR, NO_ACTS]),
  layer('src/films/{door,props,inline-files,storyboard}.ts', OF_FILMS, [...REMOTION, ...NODE]),
  layer('src/films/frame.tsx', OF_FILMS, NO_PLAYER, PAST_THE_DOOR),
  layer('src/pictures/**', ['measurement', 'parts', 'films', 'pictures'], REMOTION),
  layer('src/video/**', ['words', 'parts', 'films', 'video'], NODE),
  layer('src/render/**', ['measurement', 'system', 'parts', 'films', 'pictures', 'render'], []),
);
