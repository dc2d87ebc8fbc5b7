// No command replaces or removes a file without a copy, unless the file is provably a command's untouched work.
// The Python probe follows the same rules in history.py, and test/probe/history.test.ts holds both to them.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ExpectedError, getErrorMessage } from '../common/errors';
import { toPlainText } from '../common/plain-text';
import { Checksums } from './checksums';
import { getErrorCode, explainWriteErrors } from './file-errors';
import { withFolderLock } from './folder-lock';
import { writeDraft, writeFileAtomically } from './write-file';

export interface NewFile {
  path: string;
  content: Uint8Array;
  /** A command can make this file again from what is kept, as it can a video. Left untouched, it needs no copy. */
  isReproducible?: boolean;
}

const DATED_NAME = /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\dZ/;
/** How often to copy files that change while they are being copied. */
const MOST_ATTEMPTS = 5;

/** A dated copy with the same content. The file at `path` itself does not count: it is about to be replaced. */
function findTwin(folder: string, { path: original, content }: NewFile): string | undefined {
  const originalInode = statSync(original, { throwIfNoEntry: false })?.ino;
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => DATED_NAME.test(name)) : [];
  return names
    .map((name) => join(folder, name))
    .find((path) => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      const mayBeTwin = stats?.isFile() && stats.size === content.length && stats.ino !== originalInode;
      return mayBeTwin && readFileSync(path).equals(content);
    });
}

/** Creates an empty DATE.NAME, which no other command can then take. The glob NAME.* never matches such a name. */
function reserveDatedPath(folder: string, name: string, date: Date): string {
  const stamp = date.toISOString().replace(/\.\d+/, '').replaceAll(':', '-');
  mkdirSync(folder, { recursive: true });
  for (let number = 1; ; number++) {
    const path = join(folder, number === 1 ? `${stamp}.${name}` : `${stamp}-${number}.${name}`);
    try {
      writeFileSync(path, '', { flag: 'wx' });
      return path;
    } catch (error) {
      if (getErrorCode(error) !== 'EEXIST') throw error;
    }
  }
}

/** Writes a dated copy, unless `folder` has that content already. */
function copyInto(folder: string, file: NewFile, date: Date): string {
  const twin = explainWriteErrors(folder, () => findTwin(folder, file));
  if (twin) return twin;
  const path = explainWriteErrors(folder, () => reserveDatedPath(folder, basename(file.path), date));
  try {
    writeFileAtomically(path, file.content);
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
  return path;
}

/** A text that changes whenever the file does. */
function describeVersion(path: string): string {
  const stats = explainWriteErrors(path, () => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return [stats?.ino, stats?.size, stats?.mtimeNs].join();
}

export class History {
  private readonly checksums: Checksums;

  constructor(
    private readonly folder: string,
    private readonly shorten: (path: string) => string = (path) => path,
  ) {
    this.checksums = new Checksums(join(dirname(folder), '.checksums'));
  }

  private shown(path: string): string {
    return toPlainText(this.shorten(path));
  }

  add(file: NewFile, date: Date): string {
    return copyInto(this.folder, file, date);
  }

  private keepFile(path: string, replacement?: Uint8Array): void {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return;
    if (!stats.isFile()) throw new ExpectedError(`Cannot write ${path}: it is not a regular file.`);
    try {
      const content = readFileSync(path);
      if (content.length === 0 || this.checksums.matches(path, content)) return;
      if (replacement && content.equals(replacement)) return;
      const copy = this.add({ path, content }, stats.mtime);
      console.error(`The earlier ${this.shown(path)} is kept as ${this.shown(copy)}`);
    } catch (error) {
      throw new ExpectedError(
        `The earlier ${this.shown(path)} stays, since no copy of it could be kept. ${getErrorMessage(error)}`,
      );
    }
  }

  /**
   * Call this last before `files` are written and `removed` go. It throws if a copy cannot be kept. An editor
   * takes no lock, so a file that changes in the meantime is copied again.
   */
  backUp(files: NewFile[], removed: string[] = []): void {
    let pending: { path: string; content?: Uint8Array }[] = [...files, ...removed.map((path) => ({ path }))];
    const all = pending;
    const versions = new Map<string, string>();
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      for (const { path, content } of pending) {
        versions.set(path, describeVersion(path));
        this.keepFile(path, content);
      }
      pending = all.filter(({ path }) => describeVersion(path) !== versions.get(path));
      if (pending.length === 0) return;
    }
    const names = pending.map(({ path }) => this.shown(path)).join(', ');
    throw new ExpectedError(`Another program keeps writing ${names}, so nothing is replaced.`);
  }

  /** Call this once `files` are in place. */
  recordWritten(files: NewFile[]): void {
    for (const { path, content, isReproducible } of files)
      if (isReproducible) this.checksums.record(path, content);
  }

  /** Writes `files`, and moves `outdated` here. After a failure, what cannot be made again goes where there is room. */
  replace(files: NewFile[], outdated: string[] = []): void {
    const [first] = files;
    if (!first) return;
    const retired = outdated.filter((path) => !files.some((file) => file.path === path));
    const drafts = new Map<string, string>();
    try {
      for (const { path, content } of files) drafts.set(path, writeDraft(path, content));
      withFolderLock(first.path, () => {
        this.backUp(files, retired);
        for (const [path, draft] of drafts) explainWriteErrors(path, () => renameSync(draft, path));
        for (const path of retired) explainWriteErrors(path, () => rmSync(path, { force: true }));
        this.recordWritten(files);
      });
    } catch (error) {
      for (const draft of drafts.values()) if (existsSync(draft)) rmSync(draft);
      const rescues = files.filter((file) => !file.isReproducible).map((file) => this.rescue(file));
      throw new ExpectedError([getErrorMessage(error), ...rescues].join('\n'));
    }
    for (const { path } of files) console.error(`Wrote ${this.shown(path)}`);
    for (const path of retired)
      console.error(`Moved ${this.shown(path)} away: it belongs to an earlier recording.`);
  }

  /** Saves a new file that cannot take its place, and says what became of it. */
  rescue(file: NewFile): string {
    for (const folder of [this.folder, dirname(file.path)]) {
      try {
        return `The new ${basename(file.path)} is saved as ${this.shown(copyInto(folder, file, new Date()))}`;
      } catch {
        // The first failure has named the cause.
      }
    }
    return `The new ${basename(file.path)} could not be saved.`;
  }
}
