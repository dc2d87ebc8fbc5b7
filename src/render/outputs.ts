import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MOST_ACTS } from '../films/schedule';
import { errorCode, fileError } from '../system/file-errors';
import type { Target } from '../system/targets';
import { isGif } from './encoder';
import { removeFolder, withOwnFolder } from './scratch';

const KINDS = {
  '.srt': 'subtitles',
  '.cover.png': 'png',
  '.post.txt': 'post',
  '.props.json': 'props',
} as const;
export const cardEnding = (act: number): string => `.${act + 1}.png`;

/** The files beside a video, by their endings. */
export type Companions = Record<keyof typeof KINDS, string | Uint8Array> &
  Record<string, string | Uint8Array>;

export const beside = (video: string, ending: string) => video.replace(/\.(mp4|gif)$/i, ending);

/** The video, then its companions, with this many cards. */
export function outputTargets(video: string, cards = 0): Target[] {
  const companions = [
    ...Object.entries(KINDS),
    ...Array.from({ length: cards }, (_, act) => [cardEnding(act), 'png'] as const),
  ];
  return [
    { path: video, kind: isGif(video) ? 'gif' : 'mp4' },
    ...companions.map(([ending, kind]) => ({ path: beside(video, ending), kind })),
  ];
}

export const outputPaths = (video: string, cards = 0): string[] =>
  outputTargets(video, cards).map(({ path }) => path);

/** Says which files of an earlier render stand beside a video that was made without them. */
export function staleWarning(video: string, written: string[]): string | undefined {
  const otherFormat = beside(video, isGif(video) ? '.mp4' : '.gif');
  const stale = [otherFormat, ...outputPaths(video, MOST_ACTS)].filter(
    (path) => !written.includes(path) && existsSync(path),
  );
  if (stale.length === 0) return undefined;
  const names = stale.map((path) => basename(path)).join(', ');
  return `Warning: these are from an earlier render, and may not match the new ${basename(video)}: ${names}.`;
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
  writing(video, () => mkdirSync(dirname(video), { recursive: true }));
  return withOwnFolder(dirname(video), video, (folder) =>
    work(join(folder, `draft${extname(video).toLowerCase()}`)),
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
  for (const [ending, content] of Object.entries(companions)) {
    const move = { draft: draftVideo + ending, path: beside(video, ending) };
    writing(move.path, () => writeFileSync(move.draft, content, { flush: true }));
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
