import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withCleanup } from '../system/cleanup';
import { errorCode, fileError } from '../system/file-errors';
import { removeFolder } from './scratch';

const ENDINGS = { subtitles: '.srt', cover: '.cover.png', post: '.post.txt', props: '.props.json' };

export type Companions = Record<keyof typeof ENDINGS, string | Uint8Array>;

/** The video, then its companions. */
export function outputPaths(video: string): string[] {
  return [video, ...Object.values(ENDINGS).map((ending) => video.replace(/\.mp4$/i, ending))];
}

function writing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw fileError('write', path, error);
  }
}

/** A hidden folder beside the video: from there, a rename puts a file in place whole. */
export async function withDraftFolder<T>(
  video: string,
  work: (draftVideo: string) => Promise<T>,
): Promise<T> {
  for (const path of outputPaths(video)) {
    if (existsSync(path) && statSync(path).isDirectory())
      throw fileError('write', path, Object.assign(new Error(), { code: 'EISDIR' }));
  }
  const folder = writing(video, () => {
    mkdirSync(dirname(video), { recursive: true });
    return mkdtempSync(join(dirname(video), '.gpu-timing-'));
  });
  return withCleanup(
    () => removeFolder(folder),
    () => work(join(folder, 'draft.mp4')),
  );
}

/** A lock is held for a few renames, so one that lasts this long was left by a killed process. */
const LOCK_PATIENCE_MS = 2000;

/** Keeps two renders to one name from mixing their files. */
async function exclusively(video: string, work: () => void): Promise<void> {
  const lock = join(dirname(video), `.${basename(video)}.lock`);
  for (let waited = 0; waited < LOCK_PATIENCE_MS; waited += 20) {
    try {
      mkdirSync(lock);
      break;
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw fileError('write', video, error);
      await sleep(20);
    }
  }
  try {
    work();
  } finally {
    removeFolder(lock);
  }
}

/** Replaces the video and all its companions, or none of them. */
export async function publish(draftVideo: string, companions: Companions, video: string): Promise<void> {
  const moves = [{ draft: draftVideo, path: video }];
  for (const kind of Object.keys(ENDINGS) as (keyof Companions)[]) {
    const move = { draft: draftVideo + ENDINGS[kind], path: video.replace(/\.mp4$/i, ENDINGS[kind]) };
    writing(move.path, () => writeFileSync(move.draft, companions[kind], { flush: true }));
    moves.push(move);
  }
  await exclusively(video, () => {
    const undo: (() => void)[] = [];
    try {
      for (const { draft, path } of moves) {
        const earlier = existsSync(path) ? `${draft}.earlier` : undefined;
        writing(path, () => {
          if (earlier) copyFileSync(path, earlier);
          renameSync(draft, path);
        });
        undo.push(() => (earlier ? renameSync(earlier, path) : rmSync(path)));
      }
    } catch (error) {
      for (const step of undo) step();
      throw error;
    }
  });
}
