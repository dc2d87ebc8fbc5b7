// Makes Studio's server private and robust. Remotion has no settings for this, so check it after an upgrade.
import { RenderInternals } from '@remotion/renderer';

/** Studio serves and edits files with no password, and by default it listens on every network. */
export function keepStudioLocal(): void {
  RenderInternals.getPortConfig(false).host = '127.0.0.1';
  console.error('Studio listens on 127.0.0.1 only. A "Network" address below does not answer.');
}

/**
 * Remotion watches the public folder for its Assets panel, and handles none of the watcher's errors. Studio would
 * crash when a folder is removed while it is being read, or when the system's limit on watches is reached.
 */
export function ignoreWatcherErrors(): void {
  process.on('uncaughtException', (error: NodeJS.ErrnoException) => {
    if (['scandir', 'stat', 'watch'].includes(error.syscall ?? '')) return;
    console.error(error);
    process.exit(1);
  });
}
