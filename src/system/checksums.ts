// Remembers a checksum of what our commands wrote at each path, to prove later that nobody has edited the file.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writeFileAtomically } from './write-file';

const sha256 = (content: string | Uint8Array) => createHash('sha256').update(content).digest('hex');

/** A checksum that cannot be written or read costs only a spare copy in the history, so its errors are ignored. */
export class Checksums {
  constructor(private readonly folder: string) {}

  /** Each path has its own file, so commands need no lock. The path is relative, so the project may be moved. */
  private locateChecksum(path: string): string {
    return join(this.folder, sha256(relative(this.folder, path)));
  }

  record(path: string, content: string | Uint8Array): void {
    try {
      writeFileAtomically(this.locateChecksum(path), sha256(content));
    } catch {
      // The next command will keep a copy.
    }
  }

  matches(path: string, content: Uint8Array): boolean {
    try {
      return readFileSync(this.locateChecksum(path), 'utf8') === sha256(content);
    } catch {
      return false;
    }
  }
}
