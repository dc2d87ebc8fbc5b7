import { createFileError } from './errors';

/** Packed or unpacked. A JavaScript string, which the parser needs, ends at 537 million characters. */
export const MAX_FILE_BYTES = 500_000_000;
/** Parsing takes time and memory for each value. A real trace of MAX_FILE_BYTES has under half of these. */
export const MAX_OBJECTS = 15_000_000;
export const MAX_VALUES = 60_000_000;
export const MAX_SAMPLES = 1_000_000;
export const MAX_ENTRIES = 1000;

export function createTooLargeError(name: string, unpacked = false): Error {
  const cause = `${unpacked ? 'unpacks to' : 'is'} more than the limit of ${MAX_FILE_BYTES / 1e6} MB`;
  return createFileError(name, `${cause}. If it is a trace, profile fewer steps.`);
}
