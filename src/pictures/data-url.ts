// Decodes a data URL in Node. `fetch` would do it, but it starts WebAssembly, which fails under `ulimit -v`.
import { PictureError, UNKNOWN_PICTURE } from '../parts/picture/picture';

const decodeEscape = (_: string, hex: string) => String.fromCharCode(parseInt(hex, 16));

export function decodeDataUrl(dataUrl: string): Buffer {
  const [, type = '', body] = /^data:([^,#]*),([^#]*)/.exec(URL.parse(dataUrl)?.href ?? '') ?? [];
  if (body === undefined) throw new PictureError(UNKNOWN_PICTURE);
  const bytes = body.replace(/%([\da-f]{2})/gi, decodeEscape);
  return Buffer.from(bytes, /; *base64 *$/i.test(type) ? 'base64' : 'latin1');
}
