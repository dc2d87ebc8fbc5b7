import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../src/cli/program';
import { readGivenProps, loadCommandProps } from '../src/cli/command-props';
import { ACTS } from '../src/storyboard/acts';
import { listCards, PROP_NAMES } from '../src/props/props';
import { FINDING_CODES } from '../src/analysis/findings';

const read = (path: string) => readFileSync(path, 'utf8');
const pages = ['README.md', 'CHANGELOG.md', ...readdirSync('docs').map((name) => join('docs', name))].filter(
  (path) => path.endsWith('.md'),
);

const anchorsIn = (path: string) =>
  [...read(path).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link and picture of the manual leads somewhere', () => {
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/(?:\]\(|src=")(?!https:)([^)"#]*)#?([^)"]*)/g)].flatMap(
      ([link, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return existsSync(target) && (!anchor || anchorsIn(target).includes(anchor))
          ? []
          : `${page}: ${link}`;
      },
    ),
  );
  expect(broken).toEqual([]);
});

test('the manual names every flag, prop, act and finding', () => {
  const words = new Set(pages.flatMap((page) => read(page).match(/(?<=`|\s(?=--))[\w-]+/g) ?? []));
  const flags = createProgram().commands.flatMap(({ options }) => options.map(({ long }) => long!));
  const names = [...flags, ...PROP_NAMES, ...Object.keys(ACTS), ...FINDING_CODES];
  expect(names.filter((name) => !words.has(name))).toEqual([]);
});

test("the manual's card is the example, whose picture is found", async () => {
  const options = { props: 'examples/card.json' };
  expect(read('docs/cards.md')).toContain(read(options.props));
  const { props } = await loadCommandProps(options, await readGivenProps(options));
  expect(listCards(props).map(({ image }) => image)).toEqual([expect.stringMatching(/^data:image\/svg/)]);
});
