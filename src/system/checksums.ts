import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writeFileAtomically } from './write-file';

const sha256 = (content: string | Uint8Array) => createHash('sha256').update(content).digest('hex');

/**
 * Remembers what our commands wrote at each path, to prove later that nobody has touched it. A checksum that
 * cannot be written or read only costs a spare copy in the history, so it stops nothing.
 */
export class Checksums {
  constructor(private readonly folder: string) {}

  /** Each path has a file of its own, so commands need not take turns. The project's folder may be moved. */
  private fileFor(path: string): string {
    return join(this.folder, sha256(relative(this.folder, path)));
  }

  record(path: string, content: string | Uint8Array): void {
    try {
      writeFileAtomically(this.fileFor(path), sha256(content));
    } catch {
      // The next command will keep a copy.
    }
  }

  matches(path: string, content: Uint8Array): boolean {
    try {
      return readFileSync(this.fileFor(path), 'utf8') === sha256(content);
    } catch {
      return false;
    }
  }
}
