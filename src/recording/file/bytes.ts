// Turns the bytes of a file into text. It uses only web APIs, because Studio reads files in the browser.
import { createFileError } from './errors';
import { MAX_FILE_BYTES, createTooLargeError } from './limits';

const BYTE_ORDER_MARKS: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

/**
 * Unpacks a gzip file, and returns any other file as it is. It stops at the limit, so that a small file which
 * unpacks to gigabytes costs no more than a large one.
 */
export async function decompress(file: Uint8Array, fileName: string): Promise<Uint8Array> {
  if (file.length > MAX_FILE_BYTES) throw createTooLargeError(fileName);
  const isGzip = file[0] === 0x1f && file[1] === 0x8b;
  if (!isGzip) return file;
  let unpackedLength = 0;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      unpackedLength += chunk.length;
      if (unpackedLength > MAX_FILE_BYTES) stream.error();
      else stream.enqueue(chunk);
    },
  });
  const packed = new Blob([file as Uint8Array<ArrayBuffer>]).stream();
  const content = new Response(packed.pipeThrough(new DecompressionStream('gzip')).pipeThrough(limited));
  const buffer = await content.arrayBuffer().catch(() => {
    if (unpackedLength > MAX_FILE_BYTES) throw createTooLargeError(fileName, true);
    throw createFileError(fileName, 'is a gzip file that is cut off or damaged. Copy or export it again.');
  });
  return new Uint8Array(buffer);
}

/** Decodes UTF-8, unless a byte-order mark says UTF-16. An invalid byte becomes U+FFFD, or throws if `fatal`. */
export const decodeText = (bytes: Uint8Array, fatal = false): string =>
  new TextDecoder(BYTE_ORDER_MARKS[bytes.subarray(0, 2).join()], { fatal }).decode(bytes);
