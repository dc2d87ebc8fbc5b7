// Writes a file whole or not at all. The write-file-atomic package is no substitute: it takes a partial write, as on
// a full disk, for a success, and it cannot prepare several drafts before it renames any.
import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { explainWriteErrors } from './file-errors';

/** Writes a hidden file beside `path` and returns its path. A rename then puts it in place whole. */
export function writeDraft(path: string, content: string | Uint8Array): string {
  const draft = join(dirname(path), `.gpu-timing-${randomUUID()}.tmp`);
  explainWriteErrors(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(draft, content, { flush: true });
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  });
  return draft;
}

/** This is synchronous, so that no signal handler can run halfway through. */
export function writeFileAtomically(path: string, content: string | Uint8Array): void {
  const draft = writeDraft(path, content);
  try {
    explainWriteErrors(path, () => renameSync(draft, path));
  } finally {
    rmSync(draft, { force: true });
  }
}
