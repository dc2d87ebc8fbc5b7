import { expect, test } from 'vitest';
import { decodeDataUrl } from '../../src/pictures/data-url';
import { PictureError } from '../../src/parts/picture/picture';

test.each([
  'data:image/png;base64,AP+A/w==',
  'DATA:image/png; BASE64,AP%2BA\n /w',
  'data:image/svg+xml,%3Csvg fill="%23fff" width="100%">Время, %D0%BC%d1%81?</svg>',
  'data:image/svg+xml;utf8,<svg/>#fragment',
  'data:image/png,%00%FF',
])('%j has the bytes that a browser reads', async (url) => {
  expect(decodeDataUrl(url)).toEqual(Buffer.from(await (await fetch(url)).arrayBuffer()));
});

test.each(['data:image/png;base64', 'picture.png'])('%s is no picture', (url) => {
  expect(() => decodeDataUrl(url)).toThrow(PictureError);
});
