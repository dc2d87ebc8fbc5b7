import { binaryText } from '../../common/binary-text';
import { badFile } from './faults';
import { MAX_FILE_BYTES, tooLarge } from './limits';

const GZIP = [0x1f, 0x8b];
const TAR_MARK_AT = 257;

const USE_A_TRACE = 'That cannot be read: run measure, or export a trace from torch.profiler.';

const bytesOf = (text: string) => [...new TextEncoder().encode(text)];

const OTHER_KINDS: [start: number[], cause: string][] = [
  [[0x50, 0x4b, 3, 4], 'is a zip archive. Unpack it, and name the JSON file inside.'],
  [[0x28, 0xb5, 0x2f, 0xfd], 'is packed with zstd. Unpack it first.'],
  [[0xfd, 0x37, 0x7a, 0x58], 'is packed with xz. Unpack it first.'],
  [[0x42, 0x5a, 0x68], 'is packed with bzip2. Unpack it first.'],
  [GZIP, 'is gzipped twice. Unpack it once.'],
  [[0xff, 0xfe, 0, 0], 'is in UTF-32. Save it as UTF-8.'],
  [[0, 0, 0xfe, 0xff], 'is in UTF-32. Save it as UTF-8.'],
  [bytesOf('SQLite format 3'), `is an SQLite database, such as Nsight Systems exports. ${USE_A_TRACE}`],
  [bytesOf('NVIDIA Tegra Profiler Report'), `is an Nsight Systems report. ${USE_A_TRACE}`],
  [bytesOf('NVR\0'), `is an Nsight Compute report. ${USE_A_TRACE}`],
];

export interface DecodedText {
  text: string;
  /** Some bytes were not valid in the encoding, and stand as U+FFFD. */
  lossy: boolean;
}

function startsWith(bytes: Uint8Array, start: number[]): boolean {
  return start.every((byte, index) => bytes[index] === byte);
}

/** Stops at the limit, so that a small file which unpacks to gigabytes costs no more than a large one. */
async function gunzip(packed: Uint8Array, name: string): Promise<Uint8Array> {
  const reader = new Blob([packed as Uint8Array<ArrayBuffer>])
    .stream()
    .pipeThrough(new DecompressionStream('gzip'))
    .getReader();
  const chunks: Uint8Array[] = [];
  let length = 0;
  for (;;) {
    const { done, value } = await reader.read().catch(() => {
      throw badFile(name, 'is a gzip file that is cut off or damaged. Copy or export it again.');
    });
    if (done) break;
    length += value.length;
    if (length > MAX_FILE_BYTES) {
      await reader.cancel();
      throw tooLarge(name, true);
    }
    chunks.push(value);
  }
  const bytes = new Uint8Array(length);
  let filled = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return bytes;
}

/** JSON starts with an ASCII character, so UTF-16 shows by a zero byte even without a byte-order mark. */
function encodingOf(bytes: Uint8Array): string {
  if (startsWith(bytes, [0xfe, 0xff]) || bytes[0] === 0) return 'utf-16be';
  if (startsWith(bytes, [0xff, 0xfe]) || bytes[1] === 0) return 'utf-16le';
  return 'utf-8';
}

/** Control bytes near the start, in a file that opens like no JSON and has no byte-order mark. */
function isBinary(bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, 1024).filter((byte) => byte !== 0 && byte !== 0x1b);
  const opensAsText = /^(\xff\xfe|\xfe\xff|\xef\xbb\xbf|\s*([{["`]|\/[/*]))/.test(binaryText(head));
  return !opensAsText && head.some((byte) => byte < 0x09 || (byte > 0x0d && byte < 0x20));
}

export async function decodeText(file: Uint8Array, name: string): Promise<DecodedText> {
  if (file.length > MAX_FILE_BYTES) throw tooLarge(name);
  const bytes = startsWith(file, GZIP) ? await gunzip(file, name) : file;
  const otherKind = OTHER_KINDS.find(([start]) => startsWith(bytes, start));
  if (otherKind) throw badFile(name, otherKind[1]);
  if (startsWith(bytes.subarray(TAR_MARK_AT), bytesOf('ustar')))
    throw badFile(name, 'is a tar archive. Unpack it, and name the JSON files inside.');
  if (isBinary(bytes)) throw badFile(name, `is a binary file, not JSON. ${USE_A_TRACE}`);
  const encoding = encodingOf(bytes);
  try {
    return { text: new TextDecoder(encoding, { fatal: true }).decode(bytes), lossy: false };
  } catch {
    return { text: new TextDecoder(encoding).decode(bytes), lossy: true };
  }
}
