import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { embedPicture } from '../../src/parts/picture';
import { propsOf } from '../support/cases';
import { openStage, picturesOf } from './support';

const stage = openStage();
const saved = (name: string) => readFileSync(`test/fixtures/cases/logo-${name}`);
const coverWith = async (logo?: string) => (await picturesOf(stage, propsOf('linear', { logo }), [0]))[0];

test.each(['jpeg-named.png', 'w.webp', 'corel-utf16.svg', 'illustrator-entities.svg'])(
  '%s is a logo',
  async (name) => {
    expect((await coverWith(embedPicture(saved(name), name))).equals(await coverWith())).toBe(false);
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
