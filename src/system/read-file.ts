// Reads the files that a user names, up to a limit on their size.
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { MAX_FILE_BYTES, createTooLargeError } from '../recording/file/limits';
import { decodeDocument } from '../recording/read';
import { toPlainText } from '../common/plain-text';
import { createIoError } from './file-errors';

/** Returns undefined if the file is too large. A pipe has no size, so it is read up to one byte past the limit. */
async function readWithinLimit(path: string): Promise<Uint8Array | undefined> {
  const stats = await stat(path);
  if (stats.size > MAX_FILE_BYTES) return undefined;
  if (stats.isFile() || stats.isDirectory()) return readFile(path);
  const bytes = await buffer(createReadStream(path, { end: MAX_FILE_BYTES }));
  return bytes.length > MAX_FILE_BYTES ? undefined : bytes;
}

/** `name` is how messages call the file. */
export async function readInputFile(path: string, name = path): Promise<Uint8Array> {
  const bytes = await readWithinLimit(path).catch((error: unknown) => {
    throw createIoError('read', toPlainText(name), error);
  });
  if (!bytes) throw createTooLargeError(name);
  return bytes;
}

/** Reads a JSON file, which may be gzipped or in another encoding than UTF-8. */
export async function readDocument(path: string, name = path) {
  return decodeDocument(await readInputFile(path, name), name);
}
