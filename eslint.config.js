import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';
import { noImportCircles } from './scripts/no-import-circles.js';

const REMOTION = ['remotion', '@remotion/*'];
const REACT = ['react', 'react-dom', 'react-dom/*'];
const NODE = ['node:*'];
/** Code that runs both in a browser and in Node, and draws nothing. */
const PLAIN = [...REMOTION, ...REACT, ...NODE];
/** Code that draws, both in a browser and in Node. */
const DRAWING = [...REMOTION, ...NODE];

/** For each folder of src/: the other folders that it may import, and the packages that it may not. */
const LAYERS = {
  common: [[], PLAIN],
  recording: [[], PLAIN],
  analysis: [['recording'], PLAIN],
  words: [['recording', 'analysis'], PLAIN],
  parts: [['words'], DRAWING],
  props: [['recording', 'words', 'parts'], PLAIN],
  story: [['recording', 'analysis', 'words', 'parts', 'props'], PLAIN],
  storyboard: [['recording', 'analysis', 'words', 'parts', 'props', 'story'], DRAWING],
  frame: [['parts', 'storyboard'], DRAWING],
  report: [['recording', 'analysis', 'words'], PLAIN],
  system: [['recording'], [...REMOTION, ...REACT]],
  probe: [
    ['recording', 'system'],
    [...REMOTION, ...REACT],
  ],
  pictures: [
    ['recording', 'parts', 'props'],
    [...REMOTION, ...REACT],
  ],
  'saved-props': [['props', 'storyboard'], PLAIN],
  video: [['words', 'parts', 'props', 'saved-props', 'storyboard', 'frame'], NODE],
  studio: [['words', 'parts', 'props', 'saved-props', 'storyboard', 'video'], NODE],
  render: [['system', 'parts', 'props', 'storyboard', 'frame', 'pictures'], []],
  'remotion-cli': [['system', 'render'], REACT],
};

const NO_SIBLING_ACT = {
  regex: '^\\.\\./[^.]|^\\.\\.$',
  message: 'What two acts share belongs in storyboard/scenes/ or parts/.',
};
const NO_ANALYSING = {
  regex: '/analysis/',
  importNamePattern: '^(analyze|compare|diagnose)',
  message: 'Each recording is analysed once, in story/build-story.ts.',
};

/** Holds `files`, which lie in the folder `layer`, to that folder's row of LAYERS. */
function restrictImports(layer, files = '**', more = []) {
  const [allowed, packages] = LAYERS[layer];
  const others = [...Object.keys(LAYERS), 'cli'].filter(
    (name) => ![layer, 'common', ...allowed].includes(name),
  );
  const patterns = [
    { regex: `^(\\.\\./)+(${others.join('|')})/`, message: 'See the folders in docs/architecture.md.' },
    ...(packages.length > 0 ? [{ group: packages, message: 'This folder must work without it.' }] : []),
    ...more,
  ];
  return { files: [`src/${layer}/${files}`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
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
  {
    files: ['src/**/*.{ts,tsx}'],
    plugins: { local: { rules: { 'no-import-circles': noImportCircles } } },
    rules: { 'local/no-import-circles': 'error' },
  },
  ...Object.keys(LAYERS).map((layer) => restrictImports(layer)),
  restrictImports('storyboard', '**', [NO_ANALYSING]),
  restrictImports('storyboard', 'acts/*/**', [NO_ANALYSING, NO_SIBLING_ACT]),
);
