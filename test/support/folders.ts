import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

/** Returns a maker of empty folders, all of which are removed after the file's tests. */
export function temporaryFolders(): () => string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'test-')));
  afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  return () => mkdtempSync(join(root, 'f'));
}

export function put(folder: string, name: string, content: string | Uint8Array, mode?: number): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
  return path;
}

/** Each entry's name and text, hidden ones too. */
export function contentsOf(folder: string): Record<string, string> {
  const entries = readdirSync(folder, { withFileTypes: true });
  return Object.fromEntries(
    entries.map((it) => [it.name, it.isFile() ? readFileSync(join(folder, it.name), 'utf8') : '/']),
  );
}
