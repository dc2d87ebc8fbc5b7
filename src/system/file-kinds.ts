// Recognises each kind of file that our commands write by its content, so that a command replaces only its own kind.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { constants, gunzipSync } from 'node:zlib';
import { type JsonObject, isJsonObject } from '../common/json-values';
import { readDocument } from './read-file';

const HEAD_BYTES = 100_000;

/** Reads the start of a file, with one character for each byte. A gzipped file is unpacked. */
async function readHead(path: string): Promise<string> {
  const head = await buffer(createReadStream(path, { end: HEAD_BYTES }));
  try {
    return gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH }).toString('latin1', 0, HEAD_BYTES);
  } catch {
    return head.toString('latin1');
  }
}

const recognizeByStart = (pattern: RegExp) => async (path: string) => pattern.test(await readHead(path));

/** Recognises a JSON object by its fields. A file that does not parse also counts, if it starts like `damaged`. */
function recognizeByFields(hasFields: (fields: JsonObject) => boolean, damaged?: RegExp) {
  return (path: string) =>
    readDocument(path).then(
      (document) => isJsonObject(document) && hasFields(document),
      () => damaged !== undefined && recognizeByStart(damaged)(path),
    );
}

const isFileName = (prop: unknown) => typeof prop === 'string' && prop !== '';

export const FILE_KINDS = {
  measurement: {
    description: 'a measurement',
    recognizes: recognizeByFields(
      (fields) => ['version', 'samples', 'workload'].every((key) => key in fields),
      /^\s*{\s*"version": ?1,\s*"source":/,
    ),
  },
  trace: { description: 'a profiler trace', recognizes: recognizeByStart(/^\s*{[^]*"traceEvents"\s*:/) },
  page: {
    description: "a report's page",
    recognizes: recognizeByStart(/^<!doctype html>[^]*GPU timing report/),
  },
  mp4: { description: 'an MP4 video', recognizes: recognizeByStart(/^[^]{4}ftyp/) },
  gif: { description: 'a GIF', recognizes: recognizeByStart(/^GIF8/) },
  png: { description: 'a PNG picture', recognizes: recognizeByStart(/^\x89PNG/) },
  subtitles: { description: 'subtitles', recognizes: recognizeByStart(/^\D{0,3}\d+\s+[\d:,]+ --> /) },
  // A post is any text that is not JSON.
  post: { description: 'the text of a post', recognizes: recognizeByStart(/^(?!\s*({|\[\s*{))[^\0]*$/) },
  props: {
    description: 'a props file that render wrote, with its measurement inline',
    recognizes: recognizeByFields(
      ({ timings, versus, series }) => Boolean(timings) && ![timings, versus, series].flat().some(isFileName),
    ),
  },
};

export type FileKind = keyof typeof FILE_KINDS;
