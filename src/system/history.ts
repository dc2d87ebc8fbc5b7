import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ExpectedError, messageOf } from '../common/errors';
import { writing } from './file-errors';
import { writeFileAtomically } from './write-file';

export interface NewFile {
  path: string;
  content: Uint8Array;
}

/** A file in `folder` with the same content. The file at `path` itself does not count: it is about to be replaced. */
function twinIn(folder: string, { path: original, content }: NewFile): string | undefined {
  const originalInode = statSync(original, { throwIfNoEntry: false })?.ino;
  const paths = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return paths.find((path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const mayBeTwin = stats?.isFile() && stats.size === content.length && stats.ino !== originalInode;
    return mayBeTwin && readFileSync(path).equals(content);
  });
}

/** Writes DATE.NAME, unless `folder` has that content already. With the date first, the glob NAME.* never matches a copy. */
function copyInto(folder: string, file: NewFile, date: Date): string {
  const stamp = date.toISOString().replace(/\.\d+/, '').replaceAll(':', '-');
  let path = join(folder, `${stamp}.${basename(file.path)}`);
  const twin = writing(path, () => twinIn(folder, file));
  if (twin) return twin;
  for (let copy = 2; existsSync(path); copy++) path = join(folder, `${stamp}-${copy}.${basename(file.path)}`);
  writeFileAtomically(path, file.content);
  return path;
}

/** Keeps dated copies of files that cannot be made again. history.py names its copies in the same way. */
export class History {
  constructor(
    private readonly folder: string,
    readonly shown: (path: string) => string = (path) => path,
  ) {}

  add(file: NewFile, date: Date): string {
    return copyInto(this.folder, file, date);
  }

  /** Call before `path` is replaced or removed. It throws if the copy cannot be kept. */
  keep(path: string): void {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.size) return;
    try {
      const copy = this.add({ path, content: readFileSync(path) }, stats.mtime);
      console.error(`The earlier ${this.shown(path)} is kept as ${this.shown(copy)}`);
    } catch (error) {
      throw new ExpectedError(
        `The earlier ${this.shown(path)} stays, since no copy of it could be kept. ${messageOf(error)}`,
      );
    }
  }

  /** Writes `files`, and moves `outdated` here. After a failure, the new files go wherever there is room. */
  replace(files: NewFile[], outdated: string[]): void {
    const paths = files.map(({ path }) => path);
    const retired = outdated.filter((path) => !paths.includes(path));
    try {
      for (const path of [...paths, ...retired]) this.keep(path);
      for (const { path, content } of files) {
        writeFileAtomically(path, content);
        console.error(`Wrote ${this.shown(path)}`);
      }
      for (const path of retired) {
        rmSync(path, { force: true });
        console.error(`Moved ${this.shown(path)} away: it belongs to an earlier recording.`);
      }
    } catch (error) {
      throw new ExpectedError([messageOf(error), ...files.map((file) => this.rescue(file))].join('\n'));
    }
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
