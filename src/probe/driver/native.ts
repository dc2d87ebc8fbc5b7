// Loads C libraries and calls their functions, through the foreign function interface koffi.
import koffi, { type LibraryHandle } from 'koffi';

/** WSL keeps NVIDIA's libraries in this folder, which is not always on the library path. */
const WSL_FOLDER = '/usr/lib/wsl/lib';

type NativeFunction = (...parameters: unknown[]) => number;

/** Returns undefined if the library is not installed. */
export function loadLibrary(linuxName: string, windowsName: string): LibraryHandle | undefined {
  const names = process.platform === 'win32' ? [windowsName] : [linuxName, `${WSL_FOLDER}/${linuxName}`];
  for (const name of names) {
    try {
      return koffi.load(name);
    } catch {
      // The library may still be found under the next name.
    }
  }
  return undefined;
}

/** Binds a C function that returns an int status. Returns undefined if the library lacks it. */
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

/** Returns the string that `fill` has a C function write into a buffer. */
export function readOutString(fill: (buffer: Buffer, length: number) => unknown): string {
  const buffer = Buffer.alloc(256);
  fill(buffer, buffer.length - 1);
  return buffer.toString('utf8', 0, buffer.indexOf(0));
}

/** Returns what `fill` has a C function write to an output parameter. koffi passes one as an array of one item. */
export function readOutParameter(fill: (slot: unknown[]) => void): unknown {
  const slot = [null];
  fill(slot);
  return slot[0];
}
