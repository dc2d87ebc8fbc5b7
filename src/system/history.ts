// Keeps a copy in out/history/ of every file that a command replaces or removes. The one exception is a file that a
// command can make again, such as a video, if its checksum shows that nobody has edited it.
// The Python probe follows the same rules in history.py, and test/probe/history.test.ts holds both to them.
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ExpectedError, getErrorMessage } from '../common/errors';
import { toPlainText } from '../common/plain-text';
import { Checksums } from './checksums';
import { type FileContent, saveDatedCopy } from './dated-copies';
import { type Draft, moveDraftsIntoPlace } from './drafts';
import { explainWriteErrors } from './file-errors';
import { withFolderLock } from './folder-lock';
import { writeDraft } from './write-file';

export interface NewFile extends FileContent {
  /** Whether a command can make this file again. If so, it will need no copy unless someone edits it. */
  isReproducible?: boolean;
}

export type DraftedFile = NewFile & Draft;

/** A file that changes while it is being copied is copied again, up to this many times in all. */
const MAX_ATTEMPTS = 5;

/** Returns a text that changes whenever the file does. */
function describeVersion(path: string): string {
  const stats = explainWriteErrors(path, () => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return [stats?.ino, stats?.size, stats?.mtimeNs].join();
}

export class History {
  private readonly checksums: Checksums;

  /** `shorten` says how messages show a path. */
  constructor(
    private readonly folder: string,
    private readonly shorten: (path: string) => string = (path) => path,
  ) {
    this.checksums = new Checksums(join(dirname(folder), '.checksums'));
  }

  private formatPath(path: string): string {
    return toPlainText(this.shorten(path));
  }

  /** Saves a dated copy, and returns its path. */
  add(file: NewFile, date: Date): string {
    return saveDatedCopy(this.folder, file, date);
  }

  private backUpFile(path: string, replacement?: Uint8Array): void {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return;
    if (!stats.isFile()) throw new ExpectedError(`Cannot write ${path}: it is not a regular file.`);
    try {
      const content = readFileSync(path);
      if (content.length === 0 || this.checksums.matches(path, content)) return;
      if (replacement && content.equals(replacement)) return;
      const copy = this.add({ path, content }, stats.mtime);
      console.error(`The earlier ${this.formatPath(path)} is kept as ${this.formatPath(copy)}`);
    } catch (error) {
      throw new ExpectedError(
        `The earlier ${this.formatPath(path)} stays, since no copy of it could be kept. ${getErrorMessage(error)}`,
      );
    }
  }

  /**
   * Copies what is now at the paths of `files` and `removedPaths`, and throws if it cannot. Call it right before
   * those are written or removed. A text editor takes no lock, so a file that changes meanwhile is copied again.
   */
  backUp(files: NewFile[], removedPaths: string[] = []): void {
    const all: { path: string; content?: Uint8Array }[] = [
      ...files,
      ...removedPaths.map((path) => ({ path })),
    ];
    let pending = all;
    const versions = new Map<string, string>();
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      for (const { path, content } of pending) {
        versions.set(path, describeVersion(path));
        this.backUpFile(path, content);
      }
      pending = all.filter(({ path }) => describeVersion(path) !== versions.get(path));
      if (pending.length === 0) return;
    }
    const names = pending.map(({ path }) => this.formatPath(path)).join(', ');
    throw new ExpectedError(`Another program keeps writing ${names}, so nothing is replaced.`);
  }

  /** Notes the checksums of the reproducible files. Call it once they are in place. */
  recordWritten(files: NewFile[]): void {
    for (const { path, content, isReproducible } of files)
      if (isReproducible) this.checksums.record(path, content);
  }

  /** Puts the drafts of one folder in place, and removes `removedPaths`. It does all of that, or none of it. */
  replaceWithDrafts(files: DraftedFile[], removedPaths: string[]): void {
    const [first] = files;
    if (!first) return;
    withFolderLock(first.path, () => {
      moveDraftsIntoPlace(files, removedPaths, () => this.backUp(files, removedPaths));
      this.recordWritten(files);
    });
  }

  /** Writes `files`, and moves the `outdated` paths to the history. If that fails, it rescues the new content. */
  replace(files: NewFile[], outdated: string[] = []): void {
    if (files.length === 0) return;
    const retired = outdated.filter((path) => !files.some((file) => file.path === path));
    const drafted: DraftedFile[] = [];
    try {
      for (const file of files) drafted.push({ ...file, draft: writeDraft(file.path, file.content) });
      this.replaceWithDrafts(drafted, retired);
    } catch (error) {
      for (const { draft } of drafted) if (existsSync(draft)) rmSync(draft);
      const rescues = files.filter((file) => !file.isReproducible).map((file) => this.rescue(file));
      throw new ExpectedError([getErrorMessage(error), ...rescues].join('\n'));
    }
    for (const { path } of files) console.error(`Wrote ${this.formatPath(path)}`);
    for (const path of retired)
      console.error(`Moved ${this.formatPath(path)} away: it belongs to an earlier measurement.`);
  }

  /** Saves a dated copy of a new file that could not be written. Returns a sentence that says where it went. */
  rescue(file: NewFile): string {
    for (const folder of [this.folder, dirname(file.path)]) {
      try {
        const copy = saveDatedCopy(folder, file, new Date());
        return `The new ${basename(file.path)} is saved as ${this.formatPath(copy)}`;
      } catch {
        // The caller already reports why writing failed.
      }
    }
    return `The new ${basename(file.path)} could not be saved.`;
  }
}
