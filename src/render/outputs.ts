// The files that a render writes: their names, and how they take the place of the earlier ones.
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MOST_ACTS } from '../films/schedule';
import { writing } from '../system/file-errors';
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

const changedAt = (path: string) => (existsSync(path) ? statSync(path).mtimeMs : undefined);

/** Names the files beside a video that are older than it. A render writes its companions after the video. */
export function warnOfStaleCompanions(video: string, { ifWrittenSince = 0, advice = '' } = {}): void {
  const writtenAt = changedAt(video);
  if (writtenAt === undefined || writtenAt < ifWrittenSince) return;
  const otherFormat = beside(video, isGif(video) ? '.mp4' : '.gif');
  const stale = [otherFormat, ...outputTargets(video, MOST_ACTS).map(({ path }) => path)]
    .filter((path) => (changedAt(path) ?? writtenAt) < writtenAt)
    .map((path) => basename(path));
  if (stale.length === 0) return;
  const warning = `Warning: these are from an earlier render, and may not match the new ${basename(video)}`;
  console.error(`${warning}: ${stale.join(', ')}.${advice}`);
}

/** A hidden folder beside the video: from there, a rename puts a file in place whole. */
export function withDraftFolder<T>(video: string, work: (draftVideo: string) => Promise<T>): Promise<T> {
  const draft = `draft${extname(video).toLowerCase()}`;
  writing(video, () => mkdirSync(dirname(video), { recursive: true }));
  return withOwnFolder(dirname(video), video, (folder) => work(join(folder, draft)));
}

/** A lock is held for a few renames, so one that lasts this long was left by a killed process. */
const LOCK_PATIENCE_MS = 2000;

/** Keeps two renders to one name from mixing their files. Returns the folder that is the lock. */
async function lockFor(video: string): Promise<string> {
  const lock = join(dirname(video), `.${basename(video)}.lock`);
  // With `recursive`, mkdir returns nothing where the folder is there already.
  const isTaken = () => !writing(video, () => mkdirSync(lock, { recursive: true }));
  for (let waited = 0; waited < LOCK_PATIENCE_MS && isTaken(); waited += 20) await sleep(20);
  return lock;
}

/** Replaces the video and all its companions, or none of them. */
export async function publish(draftVideo: string, companions: Companions, video: string): Promise<void> {
  const moves = [{ draft: draftVideo, path: video }];
  for (const [ending, content] of Object.entries(companions)) {
    const move = { draft: draftVideo + ending, path: beside(video, ending) };
    writing(move.path, () => writeFileSync(move.draft, content, { flush: true }));
    moves.push(move);
  }
  const lock = await lockFor(video);
  const undo: (() => void)[] = [];
  try {
    for (const { draft, path } of moves) {
      const earlier = existsSync(path) ? `${draft}.earlier` : undefined;
      if (earlier) writing(path, () => copyFileSync(path, earlier));
      writing(path, () => renameSync(draft, path));
      undo.push(() => (earlier ? renameSync(earlier, path) : rmSync(path)));
    }
  } catch (error) {
    for (const step of undo) step();
    throw error;
  } finally {
    removeFolder(lock);
  }
}
