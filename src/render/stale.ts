import { existsSync, statSync } from 'node:fs';
import { MOST_ACTS } from '../films/schedule';
import { outputPaths, staleWarning } from './outputs';

/** Remotion's own commands write a video alone. `words` are a command's arguments, which may name one. */
export function warnOfStaleCompanionsAtExit(words: string[]): void {
  const videos = new Set(
    words.map((word) => word.replace(/^--[\w-]+=/, '')).filter((it) => /\.(mp4|gif)$/i.test(it)),
  );
  const changedAt = (path: string) => (existsSync(path) ? statSync(path).mtimeMs : 0);
  const began = Date.now();
  process.on('exit', () => {
    for (const video of videos) {
      // Beside Studio, `npm run render` may have written them all.
      const renewed = outputPaths(video, MOST_ACTS).filter(
        (path) => changedAt(path) >= Math.max(began, changedAt(video)),
      );
      const warning = renewed.includes(video) && staleWarning(video, renewed);
      if (warning) console.warn(`${warning} \`npm run render\` makes them together.`);
    }
  });
}
