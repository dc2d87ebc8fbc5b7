// The files that a render writes: their names, and how they take the place of the earlier ones.
import { copyFileSync, existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { MAX_ACTS } from '../storyboard/schedule';
import { explainWriteErrors } from '../system/file-errors';
import { withFolderLock } from '../system/folder-lock';
import type { History } from '../system/history';
import type { Target } from '../system/targets';
import { isGif } from './encoder';

const KINDS = {
  '.srt': 'subtitles',
  '.cover.png': 'png',
  '.post.txt': 'post',
  '.props.json': 'props',
} as const;
export const formatCardSuffix = (act: number): string => `.${act + 1}.png`;

/** The files beside a video, by their endings. One with no content is not written, and the earlier one goes. */
export type Companions = Record<string, string | Uint8Array | undefined>;

export const getCompanionPath = (video: string, ending: string) => video.replace(/\.(mp4|gif)$/i, ending);

/** The video, then its companions, with this many cards. */
export function listOutputTargets(video: string, cards = 0): Target[] {
  const companions = [
    ...Object.entries(KINDS),
    ...Array.from({ length: cards }, (_, act) => [formatCardSuffix(act), 'png'] as const),
  ];
  return [
    { path: video, kind: isGif(video) ? 'gif' : 'mp4' },
    ...companions.map(([ending, kind]) => ({ path: getCompanionPath(video, ending), kind })),
  ];
}

const changedAt = (path: string) => (existsSync(path) ? statSync(path).mtimeMs : undefined);

/** Names the files beside a video that are older than it. A render writes its companions after the video. */
export function warnOfStaleCompanions(video: string, advice = ''): void {
  const writtenAt = changedAt(video);
  if (writtenAt === undefined) return;
  const otherFormat = getCompanionPath(video, isGif(video) ? '.mp4' : '.gif');
  const stale = [otherFormat, ...listOutputTargets(video, MAX_ACTS).map(({ path }) => path)]
    .filter((path) => (changedAt(path) ?? writtenAt) < writtenAt)
    .map((path) => basename(path));
  if (stale.length === 0) return;
  const warning = `Warning: these are from an earlier render, and may not match the new ${basename(video)}`;
  console.error(`${warning}: ${stale.join(', ')}.${advice}`);
}

/** Replaces the video and all its companions, or none of them. */
export function replaceOutputs(
  draftVideo: string,
  companions: Companions,
  video: string,
  history: History,
): void {
  const files = [{ draft: draftVideo, path: video, content: readFileSync(draftVideo), isReproducible: true }];
  const removed: string[] = [];
  for (const [ending, content] of Object.entries(companions)) {
    const [draft, path] = [draftVideo + ending, getCompanionPath(video, ending)];
    if (content === undefined) {
      removed.push(path);
      continue;
    }
    explainWriteErrors(path, () => writeFileSync(draft, content, { flush: true }));
    // The props file makes all the others again, and may hold the only copy of a measurement.
    files.push({ draft, path, content: Buffer.from(content), isReproducible: ending !== '.props.json' });
  }
  withFolderLock(video, () => {
    for (const { draft, path } of files)
      if (existsSync(path)) explainWriteErrors(path, () => copyFileSync(path, `${draft}.earlier`));
    history.backUp(files, removed);
    const undo: (() => void)[] = [];
    try {
      for (const { draft, path } of files) {
        const earlier = `${draft}.earlier`;
        explainWriteErrors(path, () => renameSync(draft, path));
        undo.push(() => (existsSync(earlier) ? renameSync(earlier, path) : rmSync(path)));
      }
      for (const path of removed) explainWriteErrors(path, () => rmSync(path, { force: true }));
    } catch (error) {
      for (const step of undo) step();
      throw error;
    }
    history.recordWritten(files);
  });
}
