// Names the files that a render writes, and puts them in place of the earlier ones. The files beside a video, such
// as NAME.srt and NAME.cover.png, are called its companions.
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { MAX_ACTS } from '../props/max-acts';
import { explainWriteErrors } from '../system/file-errors';
import type { DraftedFile, History } from '../system/history';
import type { Target } from '../system/targets';
import { isGif } from './settings';

const COMPANION_KINDS = {
  '.srt': 'subtitles',
  '.cover.png': 'png',
  '.post.txt': 'post',
  '.props.json': 'props',
} as const;

/** The content of each companion, by its suffix. `undefined` writes no file, and removes the earlier one. */
export type Companions = Record<string, string | Uint8Array | undefined>;

export const formatActPictureSuffix = (actIndex: number): string => `.${actIndex + 1}.png`;

export const getCompanionPath = (video: string, suffix: string) => video.replace(/\.(mp4|gif)$/i, suffix);

/** Lists the video first, and then its companions, which include the pictures of this many acts. */
export function listOutputTargets(video: string, actPictureCount: number): Target[] {
  const actPictures = Array.from(
    { length: actPictureCount },
    (_, index) => [formatActPictureSuffix(index), 'png'] as const,
  );
  const companions = [...Object.entries(COMPANION_KINDS), ...actPictures];
  return [
    { path: video, kind: isGif(video) ? 'gif' : 'mp4' },
    ...companions.map(([suffix, kind]) => ({ path: getCompanionPath(video, suffix), kind })),
  ];
}

/** A render writes the companions after the video, so one that is older than the video is from an earlier render. */
export function warnOfStaleCompanions(video: string, advice = ''): void {
  if (!existsSync(video)) return;
  const writtenAt = statSync(video).mtimeMs;
  const otherFormat = getCompanionPath(video, isGif(video) ? '.mp4' : '.gif');
  const stale = [otherFormat, ...listOutputTargets(video, MAX_ACTS).map(({ path }) => path)]
    .filter((path) => existsSync(path) && statSync(path).mtimeMs < writtenAt)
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
  const files: DraftedFile[] = [
    { draft: draftVideo, path: video, content: readFileSync(draftVideo), isReproducible: true },
  ];
  const removedPaths: string[] = [];
  for (const [suffix, content] of Object.entries(companions)) {
    const path = getCompanionPath(video, suffix);
    if (content === undefined) {
      removedPaths.push(path);
      continue;
    }
    const draft = draftVideo + suffix;
    explainWriteErrors(path, () => writeFileSync(draft, content, { flush: true }));
    // The other files can be made again from the props file, which may hold the only copy of a measurement.
    files.push({ draft, path, content: Buffer.from(content), isReproducible: suffix !== '.props.json' });
  }
  history.replaceWithDrafts(files, removedPaths);
}
