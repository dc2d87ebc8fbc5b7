import { readFile } from 'node:fs/promises';
import { fileError } from './file-errors';

export async function readInputFile(path: string): Promise<Uint8Array> {
  try {
    return await readFile(path);
  } catch (error) {
    throw fileError('read', path, error);
  }
}
