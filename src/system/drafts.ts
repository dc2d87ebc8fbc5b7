// Puts several finished drafts in place of the earlier files: all of them, or none.
import { copyFileSync, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { explainWriteErrors } from './file-errors';

export interface Draft {
  /** The finished file. It lies on the same disk as `path`, so that a rename can move it. */
  draft: string;
  path: string;
}

const getUndoPath = ({ draft }: Draft) => `${draft}.earlier`;

function saveUndoCopy(file: Draft): void {
  explainWriteErrors(file.path, () => {
    if (statSync(file.path, { throwIfNoEntry: false })?.isFile()) copyFileSync(file.path, getUndoPath(file));
  });
}

function undoMove(file: Draft): void {
  if (existsSync(getUndoPath(file))) renameSync(getUndoPath(file), file.path);
  else rmSync(file.path);
}

/**
 * Moves the drafts to their paths, and removes `removedPaths`. If a step fails, the replaced files are put back.
 * `beforeMoving` runs after all the slow work, at the last moment at which the earlier files are whole.
 */
export function moveDraftsIntoPlace(files: Draft[], removedPaths: string[], beforeMoving: () => void): void {
  const moved: Draft[] = [];
  try {
    // A single step cannot fail halfway, so it needs no undo copy.
    if (files.length + removedPaths.length > 1) files.forEach(saveUndoCopy);
    beforeMoving();
    for (const file of files) {
      explainWriteErrors(file.path, () => renameSync(file.draft, file.path));
      moved.push(file);
    }
    for (const path of removedPaths) explainWriteErrors(path, () => rmSync(path, { force: true }));
  } catch (error) {
    moved.forEach(undoMove);
    throw error;
  } finally {
    for (const file of files) rmSync(getUndoPath(file), { force: true });
  }
}
