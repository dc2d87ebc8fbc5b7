import { readFileSync } from 'node:fs';
import { mean } from 'd3-array';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { parseProps } from '../../src/props/parse-props';
import { prepareStoryboard, type Storyboard } from '../../src/storyboard/storyboard';
import { embedPicture } from '../../src/parts/picture/picture';
import { cleanPicture, cleanPropPictures } from '../../src/pictures/shareable';
import { propsOf } from '../support/cases';
import { makePictures } from '../support/pictures';
import { capture, drawFrames, openPage, openStage } from './support';

const stage = openStage();
const tab = openPage();
const saved = (name: string) => readFileSync(`test/fixtures/cases/logo-${name}`);

/** Each way from props to some frames. Only `render` cleans the pictures first. */
const WAYS = {
  async 'in a browser'(props: object, choose: (board: Storyboard) => number[]) {
    const board = await prepareStoryboard(parseProps({ ...props }));
    const pictures: Buffer[] = [];
    await capture(stage, board, choose(board), (png) => void pictures.push(png));
    return pictures;
  },
  async 'with no browser'(props: object, choose: (board: Storyboard) => number[]) {
    const board = await prepareStoryboard(await cleanPropPictures(parseProps({ ...props })));
    return drawFrames(board, choose(board));
  },
};

describe.each(Object.entries(WAYS))('%s', (_, draw) => {
  const coverWith = async (logo?: string) => (await draw(propsOf('linear', { logo }), () => [0]))[0];
  let plainCover: Promise<Buffer>;

  test.each(['jpeg-named.png', 'w.webp', 'corel-utf16.svg', 'illustrator-entities.svg'])(
    '%s is a logo',
    async (name) => {
      expect(
        (await coverWith(embedPicture(saved(name), name))).equals(await (plainCover ??= coverWith())),
      ).toBe(false);
    },
  );

  test.each([
    ['nbsp.svg', saved('nbsp.svg'), /not valid XML.*nbsp/],
    ['linked.svg', saved('linked.svg'), /it is blank/],
    ['nosize.svg', saved('nosize.svg'), /viewBox/],
    ['bare.svg', Buffer.from('<svg width="1" height="1"/>'), /no xmlns/],
    ['cut.svg', readFileSync('public/example-logo.svg').subarray(0, 150), /not valid XML/],
    ['cut.png', readFileSync('test/e2e/control-frames/cover.png').subarray(0, 9000), /cut off/],
    ['text.png', Buffer.from('Not found'), /no picture/],
  ])('%s is refused, with the cause', async (name, bytes, cause) => {
    await expect(coverWith(embedPicture(bytes, name))).rejects.toThrow(cause);
  });

  test('a card shows its picture and formula in the first frame taken, and a see-through plot can be read', async () => {
    const plot = (ink: string) => {
      const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 300"><path d="M20 20V280H580" fill="none" stroke="${ink}" stroke-width="3"/><circle cx="300" cy="150" r="40" fill="#00ff00"/></svg>`;
      return embedPicture(Buffer.from(svg), 'plot.svg');
    };
    const acts = [
      { image: plot('black'), formula: '\\textcolor{gpu}{\\rule{1em}{1em}}' },
      { image: plot('white') },
    ];
    const props = propsOf('linear', { acts, colors: { gpu: '#ff88ff' } });
    const counts = (await draw(props, ({ schedule }) => schedule.acts.map((it) => it.rest))).map((png) => {
      const { data } = PNG.sync.read(png);
      const pixels = new Uint32Array(data.length / 4).map((_, at) => data.readUInt32BE(4 * at));
      return [0x00ff00ff, 0xff88ffff, 0xffffffff].map((color) => pixels.filter((it) => it === color).length);
    });
    const [[dot, square, paper], [secondDot, , secondPaper]] = counts;
    expect(Math.min(dot, secondDot)).toBeGreaterThan(8000);
    expect(square).toBeGreaterThan(2000);
    expect(paper).toBeGreaterThan(300_000);
    expect(secondPaper).toBeLessThan(10_000);
  });
});

/** The browser's own drawing of a picture, on grey so that transparency shows. */
async function drawInBrowser(dataUrl: string) {
  await tab.page.setContent(`<img style="background: grey" height="240" src="${dataUrl}">`);
  return PNG.sync.read(await tab.page.locator('img').screenshot());
}

test.each(Object.entries(await makePictures()))(
  '%s looks the same without its metadata',
  async (name, file) => {
    const original = embedPicture(file, name);
    const before = await drawInBrowser(original);
    const after = await drawInBrowser(await cleanPicture(original));
    expect(after.width).toBe(before.width);
    expect(new Set(before.data).size).toBeGreaterThan(5);
    // Two colour engines map printing inks to the screen a little differently.
    const tolerance = name === 'cmyk.jpg' ? 8 : 1;
    expect(mean(before.data, (level, at) => Math.abs(level - after.data[at]))).toBeLessThan(tolerance);
  },
);
