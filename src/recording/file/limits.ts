// The largest files that are read. A larger one gets a clear error before it can use up the memory.
import { createFileError } from './errors';

/** This holds before and after unpacking. The parser needs one string, and a string ends at 537 million characters. */
export const MAX_FILE_BYTES = 500_000_000;
/** Parsing takes time and memory for each value. A real trace of MAX_FILE_BYTES has under half of these. */
export const MAX_OBJECTS = 15_000_000;
export const MAX_VALUES = 60_000_000;
/** The length of any one list of samples or readings. */
export const MAX_SAMPLES = 1_000_000;
/** The number of runs in one file. */
export const MAX_ENTRIES = 1000;

export function createTooLargeError(fileName: string, isUnpacked = false): Error {
  const cause = `${isUnpacked ? 'unpacks to' : 'is'} more than the limit of ${MAX_FILE_BYTES / 1e6} MB`;
  return createFileError(fileName, `${cause}. If it is a trace, profile fewer steps.`);
}
