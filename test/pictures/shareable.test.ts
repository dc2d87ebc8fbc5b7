import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { readGivenProps, loadCommandProps } from '../../src/cli/command-props';
import { embedPicture, MAX_PICTURE_BYTES } from '../../src/parts/picture/picture';
import { formatPropsFile } from '../../src/render/props-file';
import { fixturePath } from '../support/cases';
import { put, temporaryFolders } from '../support/folders';
import { decodeDataUrls, makePictures } from '../support/pictures';
import { SECRET } from '../support/secrets';

const newFolder = temporaryFolders();
const pictures = await makePictures();

/** The NAME.props.json that `render --props` saves for the text of a props file. */
async function saveProps(text: string): Promise<string> {
  const options = { props: put(newFolder(), 'props.json', text) };
  return formatPropsFile((await loadCommandProps(options, await readGivenProps(options))).props);
}

const saveWith = (picture: string) =>
  saveProps(JSON.stringify({ timings: fixturePath('linear'), logo: picture, acts: [{ image: picture }] }));
const saveFile = (name: string, file: Buffer | string) => saveWith(put(newFolder(), name, file));
const readLogo = (saved: string) => Buffer.from(JSON.parse(saved).logo.split(',')[1], 'base64');

test.each(Object.entries(pictures))('%s loses its metadata, from a file or inline', async (name, file) => {
  const original = embedPicture(file, name);
  expect(decodeDataUrls(original)).toContain(SECRET);
  const saved = await saveFile(name, file);
  expect(decodeDataUrls(saved)).not.toContain(SECRET);
  expect(JSON.parse(saved).logo).toMatch(
    name.endsWith('.svg') ? /^data:image\/svg/ : /^data:image\/(png|jpeg);/,
  );
  expect(await saveWith(original)).toBe(saved);
  expect(await saveProps(saved)).toBe(saved);
  const { exif, xmp, iptc, icc, comments, orientation } = await sharp(readLogo(saved)).metadata();
  expect(exif ?? xmp ?? iptc ?? icc ?? comments ?? orientation).toBeUndefined();
});

test('a photo is stored upright', async () => {
  const saved = await saveFile('photo.jpg', pictures['turned.jpg']!);
  expect(await sharp(readLogo(saved)).metadata()).toMatchObject({ width: 80, height: 120 });
});

test('a large photo shrinks to the size of a video, and does not grow into a PNG', async () => {
  const noise = sharp(randomBytes(200 * 100 * 3), { raw: { width: 200, height: 100, channels: 3 } });
  const saved = await saveFile('photo.webp', await noise.resize(2400).webp({ effort: 0 }).toBuffer());
  expect(await sharp(readLogo(saved)).metadata()).toMatchObject({ format: 'jpeg', width: 1920, height: 960 });
  expect(readLogo(saved).length).toBeLessThan(MAX_PICTURE_BYTES);
  expect(await saveProps(saved)).toBe(saved);
});

test.each(['corel-utf16.svg', 'illustrator-entities.svg'])('%s is stored as plain UTF-8', async (name) => {
  const saved = await saveFile(name, readFileSync(`test/fixtures/cases/logo-${name}`));
  expect(readLogo(saved).toString()).toMatch(/^<svg [^&]*<\/svg>$/);
});

const svgWith = (content: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">${content}</svg>`;

test.each([
  ['cut.png', pictures['clear.png']!.subarray(0, -200), 'it is cut off'],
  ['cut.jpg', pictures['comment.jpg']!.subarray(0, -200), 'it is cut off'],
  ['cut.bmp', pictures['trailing.bmp']!.subarray(0, -9000), 'it is cut off'],
  ['empty.png', '', 'it is cut off'],
  ['svg.png', svgWith('<path d="M0 0h9v9z"/>'), 'must end in .svg'],
  ['broken.svg', svgWith(`<image href="data:image/png;base64,${btoa(SECRET)}"/>`), 'a picture inside it'],
  ['bare.svg', '<svg width="1" height="1"/>', 'no xmlns'],
  ['nbsp.svg', svgWith('<text>&nbsp;</text>'), 'not valid XML.*nbsp'],
  ['cut.svg', svgWith('<g/>').slice(0, -6), 'not valid XML'],
])('%s is refused by name, with the cause', async (name, file, cause) => {
  await expect(saveFile(name, file)).rejects.toThrow(
    new RegExp(`The logo .*${name} cannot be drawn: .*${cause}`),
  );
});
