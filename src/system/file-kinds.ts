import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { constants, gunzipSync } from 'node:zlib';
import { type JsonObject, isJsonObject } from '../recording/file/json-values';
import { readDocument } from './read-file';

const HEAD_BYTES = 100_000;

/** The start of a file, a character for each byte, and unpacked if it is gzipped. */
async function headOf(path: string): Promise<string> {
  const head = await buffer(createReadStream(path, { end: HEAD_BYTES }));
  try {
    return gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH }).toString('latin1', 0, HEAD_BYTES);
  } catch {
    return head.toString('latin1');
  }
}

const startsLike = (pattern: RegExp) => async (path: string) => pattern.test(await headOf(path));

/** Recognises a JSON object by its fields. A file that does not parse counts too, if its start matches `damaged`. */
function holdsObject(holds: (fields: JsonObject) => boolean, damaged?: RegExp) {
  return (path: string) =>
    readDocument(path).then(
      (document) => isJsonObject(document) && holds(document),
      () => damaged !== undefined && startsLike(damaged)(path),
    );
}

const isFileName = (prop: unknown) => typeof prop === 'string' && prop !== '';

/** What the commands write, and how to tell such a file by its content. */
export const FILE_KINDS = {
  measurement: {
    description: 'a measurement',
    recognises: holdsObject(
      (it) => ['version', 'samples', 'workload'].every((key) => key in it),
      /^\s*{\s*"version": ?1,\s*"source":/,
    ),
  },
  trace: { description: 'a profiler trace', recognises: startsLike(/^\s*{[^]*"traceEvents"\s*:/) },
  page: { description: "a report's page", recognises: startsLike(/^<!doctype html>[^]*GPU timing report/) },
  mp4: { description: 'an MP4 video', recognises: startsLike(/^[^]{4}ftyp/) },
  gif: { description: 'a GIF', recognises: startsLike(/^GIF8/) },
  png: { description: 'a PNG picture', recognises: startsLike(/^\x89PNG/) },
  subtitles: { description: 'subtitles', recognises: startsLike(/^\D{0,3}\d+\s+[\d:,]+ --> /) },
  post: { description: 'the text of a post', recognises: startsLike(/^(?!\s*({|\[\s*{))[^\0]*$/) },
  props: {
    description: 'a props file that render wrote, with its measurement inline',
    recognises: holdsObject(
      ({ timings, versus, series }) => Boolean(timings) && ![timings, versus, series].flat().some(isFileName),
    ),
  },
};

export type FileKind = keyof typeof FILE_KINDS;
