import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseRootDefaults } from '../../src/cli/root-defaults';
import { DEFAULT_PROPS } from '../support/cases';

const root = readFileSync('src/Root.tsx', 'utf8');
const withProps = (text: string) => root.replace('silentAudio: false,', `silentAudio: false, ${text}`);

test('reads the built-in defaults', () => {
  expect(parseRootDefaults(root)).toMatchObject({ ...DEFAULT_PROPS, timings: 'timings.json' });
});

test('reads what an earlier Studio wrote', () => {
  const saved = withProps(`
    // The author's note.
    film: 'profile' as const,
    acts: [{ act: "card" as const, title: "It's 'x' as const", text: \`a }} />\n\\\`b\\\` as const\` }],`);
  expect(parseRootDefaults(saved)).toMatchObject({
    film: 'profile',
    acts: [{ act: 'card', title: "It's 'x' as const", text: 'a }} />\n`b` as const' }],
  });
});

test('names the file when a default is not a plain value', () => {
  expect(() => parseRootDefaults(withProps('logo: myLogo'))).toThrow(/src\/Root\.tsx.*myLogo/);
});
