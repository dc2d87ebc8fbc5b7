// A picture in each format that a browser draws, with SECRET wherever that format has room for it.
import { crc32 } from 'node:zlib';
import sharp, { type Sharp } from 'sharp';
import { SECRET } from './secrets';

const SHAPES =
  '<rect width="60" height="40" fill="#d04030"/><rect x="60" width="60" height="80" fill="#30a060"/>' +
  '<circle cx="30" cy="60" r="16" fill="#3050c0" opacity="0.5"/>';
const XMP = `<x:xmpmeta xmlns:x="adobe:ns:meta/">${SECRET}</x:xmpmeta>`;

const svg = (content: string, attributes = '') =>
  `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 120 80" width="120" height="80" ${attributes}>${content}</svg>`;
const drawing = () => sharp(Buffer.from(svg(SHAPES)));
const opaque = () => drawing().flatten({ background: 'white' });
const tagged = (picture: Sharp) =>
  picture.withExif({ IFD0: { Artist: SECRET }, IFD3: { GPSMapDatum: SECRET } }).withXmp(XMP);
const joined = (...parts: (Buffer | string)[]) =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : part)));
const littleEndian = (...numbers: number[]) => Buffer.from(Uint32Array.from(numbers).buffer);
const bigEndian = (number: number) => littleEndian(number).reverse();
const inline = (file: Buffer, type = 'image/jpeg') => `data:${type};base64,${file.toString('base64')}`;

const withSegment = (jpeg: Buffer, marker: string) =>
  joined(
    jpeg.subarray(0, 2),
    `\xff${marker}\0${String.fromCharCode(SECRET.length + 2)}${SECRET}`,
    jpeg.subarray(2),
  );

function withTextChunk(png: Buffer): Buffer {
  const chunk = joined(`tEXtAuthor\0${SECRET}`);
  return joined(
    png.subarray(0, 33),
    bigEndian(chunk.length - 4),
    chunk,
    bigEndian(crc32(chunk)),
    png.subarray(33),
  );
}

async function makeBmp(): Promise<Buffer> {
  const rows = await opaque().raw().toBuffer();
  return joined(
    'BM',
    littleEndian(54 + rows.length, 0, 54, 40, 120, 80, 0x180001, 0, rows.length, 0, 0, 0, 0),
    rows,
    SECRET,
  );
}

const makeIco = (png: Buffer) =>
  joined('\0\0\x01\0\x01\0\x78\x50\0\0\x01\0\x20\0', littleEndian(png.length, 22), png);

export async function makePictures(): Promise<Record<string, Buffer>> {
  const bare = await opaque().jpeg().toBuffer();
  const photo = await tagged(opaque().withMetadata({ orientation: 6 }))
    .jpeg()
    .toBuffer();
  const png = withTextChunk(await tagged(drawing()).png().toBuffer());
  const editors =
    `xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" xmlns:own="https://${SECRET}.example/" ` +
    `inkscape:export-filename="/home/${SECRET}/a.png" own:by="${SECRET}" content="${SECRET}" ` +
    `data-name="${SECRET}" aria-label="${SECRET}" id="${SECRET}" source="C:\\Users\\${SECRET}"`;
  const text = '<text y="20" font-size="14">Café <tspan fill="red">a</tspan> <tspan>b</tspan></text>';
  const svgs = {
    'editor.svg':
      `<?xml version="1.0"?><!-- ${SECRET} --><?xml-stylesheet href="${SECRET}.css"?>` +
      `<!DOCTYPE svg [<!ENTITY by "${SECRET}"><!ENTITY teal "#008080">]>` +
      svg(
        `<title>&by;</title><desc>${SECRET}</desc><metadata>${XMP}</metadata><own:note>${SECRET}</own:note>` +
          `<script>${SECRET}</script>${SECRET}<style><![CDATA[@import url(/${SECRET}.css); /* ${SECRET} */` +
          `g > #ring { stroke: url(#fade) } [data-on] { fill: gold }]]></style>` +
          `<linearGradient id="fade"><stop stop-color="&teal;"/><stop offset="1" stop-color="red"/></linearGradient>` +
          `<a xlink:href="https://${SECRET}.example/">${SHAPES}</a><g><circle id="ring" data-on="" cx="80" cy="40" r="20" stroke-width="6"/></g>` +
          `<use xlink:href="#ring" x="-50"/><path d="M0 70h120v9H0z" fill="url(file:///${SECRET}.svg#a) blue"/>${text}`,
        editors,
      ) +
      `<!-- ${SECRET} -->`,
    'html.svg': svg(
      `<switch><foreignObject width="120" height="80" requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility">` +
        `<div xmlns="http://www.w3.org/1999/xhtml" title="${SECRET}"><b>One</b> <i>two</i><br/><img width="30" src="${inline(photo)}"/></div>` +
        `</foreignObject><text y="20">No HTML</text></switch>`,
    ),
    'embedded.svg': svg(
      `<image width="40" height="60" xlink:href="${inline(photo).replace(/.{76}/g, '$&&#10;')}"/>` +
        `<image x="40" width="40" height="40" href="${inline(png, 'img/png')}"/>` +
        `<image x="80" width="40" height="40" href="data:image/svg+xml,${encodeURIComponent(svg(SHAPES, editors))}"/>` +
        `<style>svg { background: url('${inline(png, 'image/png')}') }</style>`,
    ),
  };
  return {
    'turned.jpg': photo,
    'comment.jpg': withSegment(bare, '\xfe'),
    'iptc.jpg': withSegment(bare, '\xed'),
    'trailing.jpg': joined(bare, SECRET),
    'second-picture.jpg': joined(bare, photo),
    'p3.jpg': await tagged(opaque()).withIccProfile('p3').jpeg().toBuffer(),
    'cmyk.jpg': await tagged(opaque()).withIccProfile('cmyk').toColourspace('cmyk').jpeg().toBuffer(),
    'grey.jpg': await tagged(opaque()).toColourspace('b-w').jpeg().toBuffer(),
    'clear.png': joined(png, SECRET),
    'grey.png': await tagged(drawing()).toColourspace('b-w').png().toBuffer(),
    'deep.png': await tagged(drawing()).toColourspace('rgb16').png().toBuffer(),
    'deep-p3.png': await tagged(drawing()).withIccProfile('p3').toColourspace('rgb16').png().toBuffer(),
    'clear.webp': await tagged(drawing()).webp({ lossless: true }).toBuffer(),
    'clear.avif': await tagged(drawing()).avif().toBuffer(),
    'trailing.gif': joined(await drawing().gif().toBuffer(), SECRET),
    'trailing.bmp': await makeBmp(),
    'icon.ico': makeIco(png),
    'misdeclared.svg': Buffer.from(
      `<?xml version="1.0" encoding="ISO-8859-1"?><!-- ${SECRET} -->${svg(text)}`,
    ),
    ...Object.fromEntries(Object.entries(svgs).map(([name, source]) => [name, Buffer.from(source)])),
  };
}

/** A text with every data URL in it decoded, however deeply they nest. */
export const decodeDataUrls = (text: string): string =>
  text.replace(/;base64,((?:[\w+/=]|&#10;)+)/g, (_, encoded: string) =>
    decodeDataUrls(Buffer.from(encoded.replaceAll('&#10;', ''), 'base64').toString('latin1')),
  );
