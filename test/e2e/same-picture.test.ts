// `render` rasterises the components' markup itself. These tests hold its picture to the browser's.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { max } from 'd3-array';
import sharp, { type Sharp } from 'sharp';
import { expect, test } from 'vitest';
import { ACT_NAMES } from '../../src/storyboard/acts';
import { parseProps } from '../../src/props/parse-props';
import { listStillRanges } from '../../src/storyboard/schedule';
import { prepareStoryboard, type Storyboard } from '../../src/storyboard/storyboard';
import { SHAPES } from '../../src/parts/layout';
import { embedPicture } from '../../src/parts/picture/picture';
import { cleanPropPictures } from '../../src/pictures/shareable';
import { createFrameDrawer } from '../../src/render/stills';
import { propsOf } from '../support/cases';
import { makePictures } from '../support/pictures';
import { capture, drawFrames, joinFilms, openStage } from './support';

const stage = openStage();
const DIFFERENCES = 'out/same-picture';
/** The two smooth edges differently, so they are compared by the mean colours of blocks of this many pixels a side. */
const BLOCK = 12;
/** In levels of 255. A missing full stop is well above this. */
const TOLERANCE = 32;

async function measureDistance(one: Sharp, other: Sharp): Promise<number> {
  const shrink = async (picture: Sharp) => {
    const { width } = await picture.metadata();
    return picture
      .removeAlpha()
      .resize({ width: width / BLOCK, kernel: 'linear' })
      .raw()
      .toBuffer();
  };
  const [first, second] = await Promise.all([one, other].map(shrink));
  return max(first, (level, at) => Math.abs(level - second[at]))!;
}

/** The browser gets the pictures as they are, and `render` gets its cleaned copies, as in real use. */
async function expectSamePictures(name: string, films: object[], choose: (film: Storyboard) => number[]) {
  const parsed = films.map((it) => parseProps({ ...it }));
  const boards = await Promise.all(parsed.map((it) => prepareStoryboard(it)));
  const { board, frames } = joinFilms(boards, choose);
  const inBrowser: Buffer[] = [];
  await capture(stage, board, frames.flat(), (png) => void inBrowser.push(png));
  for (const [film, props] of parsed.entries()) {
    const cleaned = await prepareStoryboard(await cleanPropPictures(props));
    const drawFrame = await createFrameDrawer(cleaned);
    for (const frame of choose(cleaned)) {
      const [ours, theirs] = [await drawFrame(frame), inBrowser.shift()!];
      const raw = { width: ours.width, height: ours.height, channels: 4 } as const;
      const distance = await measureDistance(sharp(ours.pixels, { raw }), sharp(theirs));
      const place = `${DIFFERENCES}/${name}.${film}.${frame}`;
      expect.soft(distance, `See ${place}.*.png`).toBeLessThan(TOLERANCE);
      if (distance < TOLERANCE) continue;
      mkdirSync(DIFFERENCES, { recursive: true });
      writeFileSync(`${place}.ours.png`, ours.asPng());
      writeFileSync(`${place}.browser.png`, theirs);
    }
  }
  return boards;
}

const atRest = ({ schedule }: Storyboard) => schedule.acts.map(({ rest }) => rest);

/** Each act half way through its motion, and at rest. */
function movingAndAtRest({ schedule }: Storyboard): number[] {
  const starts = listStillRanges(schedule).map(({ from }) => from);
  return schedule.acts.flatMap(({ from, rest }) => {
    const own = starts.filter((frame) => frame >= from && frame < rest);
    return [own[Math.floor(own.length / 2)], rest];
  });
}

const FILMS: [measurement: string, acts: string[]][] = [
  ['a queue', ['call', 'timer', 'events', 'checklist']],
  ['a tuned BERT', ['before', 'after', 'samples', 'changes', 'trials', 'change', 'why']],
  ['a starved loader', ['line', 'cure', 'why']],
  ['tiny products', ['line']],
  ['a costly layer', ['operators', 'layers', 'limit']],
  ['three variants', ['ranking']],
  ['a sweep', ['curve']],
];

test.each(SHAPES)('every act is the same picture both ways, in the %s shape', async (shape) => {
  const films = FILMS.map(([measurement, acts]) => propsOf(measurement, { acts, shape }));
  const boards = await expectSamePictures(shape, films, (film) =>
    shape === 'square' ? [0, ...movingAndAtRest(film)] : [0, ...atRest(film)],
  );
  expect(new Set(boards.flatMap(({ acts }) => acts.map((it) => it.kind)))).toEqual(new Set(ACT_NAMES));
});

const svg = (content: string) =>
  embedPicture(Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" ${content}</svg>`), 'a.svg');

test('every kind of card is the same picture both ways, with a logo and a light theme', async () => {
  // The two map printing inks to the screen differently, which pictures.test.ts measures. Those SVGs are odd
  // on purpose, and have texts in whichever font the machine offers.
  const pictures = Object.entries(await makePictures()).filter(([name]) => !/^cmyk|\.svg$/.test(name));
  const inner = embedPicture(Object.fromEntries(pictures)['clear.png'], 'a.png');
  const acts = [
    { title: 'A title', text: 'Two  spaces, <signs> & «quotes»\nAnd a second line' },
    { code: 'if a <  b:\n    y = f("x")  # a comment' },
    { formula: "S' = \\frac{1}{1 - \\textcolor{gpu}{p}} время \\begin{array}{|c|} \\hline a \\end{array}" },
    { title: 'A plot', image: embedPicture(readFileSync('examples/amdahl.svg'), 'a.svg'), formula: 'x^2' },
    { image: svg('viewBox="0 0 1 0.3"><circle cx="0.5" cy="0.15" r="0.1" fill="red"/>') },
    {
      image: svg(
        `viewBox="-9 -9 200 99" style="background-color: gold"><image width="120" height="80" href="${inner}"/>`,
      ),
    },
    {
      image: svg('width="3in" height="1in"><style>rect { fill: teal }</style><rect width="99" height="50"/>'),
    },
    ...pictures.map(([name, file]) => ({ image: embedPicture(file, name) })),
  ];
  const logo = embedPicture(readFileSync('public/example-logo.svg'), 'logo.svg');
  const props = propsOf('linear', { acts, logo, colors: { background: '#fbf8f1' } });
  await expectSamePictures('cards', [props], (film) => [0, ...atRest(film)]);
});

test('an emoji in a label takes nothing from the rest of it', async () => {
  // Which font stands in depends on the machine, but both ways take the same one for an emoji.
  const acts = [{ title: 'Faster 🚀', code: 'y = f("x")  # ✅' }];
  await expectSamePictures('emoji', [propsOf('linear', { acts, channel: '@me' })], atRest);
});

test("an SVG's labels are drawn, also those in HTML", async () => {
  const label = (text: string) =>
    `<foreignObject x="20" y="20" width="160" height="30"><p xmlns="http://www.w3.org/1999/xhtml" style="color: red">${text}</p></foreignObject>`;
  const contents = ['', '<text x="20" y="40" fill="red">Queue</text>', label('Queue')];
  const acts = contents.map((it) => ({
    image: svg(`viewBox="0 0 200 70"><rect width="200" height="70" fill="white"/>${it}`),
  }));
  const board = await prepareStoryboard(await cleanPropPictures(parseProps(propsOf('linear', { acts }))));
  const belowChapters = { left: 0, top: 120, width: 1080, height: 960 };
  const [empty, ...labelled] = await Promise.all(
    (await drawFrames(board, atRest(board))).map((png) => sharp(png).extract(belowChapters).png().toBuffer()),
  );
  for (const picture of labelled)
    expect(await measureDistance(sharp(picture), sharp(empty))).toBeGreaterThan(2 * TOLERANCE);
});

test('the comparison notices a missing full stop', async () => {
  const [one, other] = await Promise.all(
    ['A sentence.', 'A sentence'].map(async (text) => {
      const board = await prepareStoryboard(parseProps(propsOf('linear', { acts: [{ text }] })));
      return (await drawFrames(board, atRest(board)))[0];
    }),
  );
  expect(await measureDistance(sharp(one), sharp(other))).toBeGreaterThan(TOLERANCE);
});
