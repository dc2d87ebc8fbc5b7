import koffi, { type LibraryHandle } from 'koffi';

const WSL_FOLDER = '/usr/lib/wsl/lib';

type NativeFunction = (...parameters: unknown[]) => number;

export function loadLibrary(linuxName: string, windowsName: string): LibraryHandle | undefined {
  const names = process.platform === 'win32' ? [windowsName] : [linuxName, `${WSL_FOLDER}/${linuxName}`];
  for (const name of names) {
    try {
      return koffi.load(name);
    } catch {
      // The next place may have it.
    }
  }
  return undefined;
}

export function findFunction(
  library: LibraryHandle | undefined,
  name: string,
  parameters = '',
): NativeFunction | undefined {
  try {
    return library?.func(`int ${name}(${parameters})`);
  } catch {
    return undefined;
  }
}

/** The text that `fill` leaves in a C buffer. */
export function readOutString(fill: (buffer: Buffer, length: number) => unknown): string {
  const buffer = Buffer.alloc(256);
  fill(buffer, buffer.length - 1);
  return buffer.toString('utf8', 0, buffer.indexOf(0));
}

/** The value that `fill` leaves in an output parameter. */
export function readOutParameter(fill: (slot: unknown[]) => void): unknown {
  const slot = [null];
  fill(slot);
  return slot[0];
}
