// Finds and reads the files that props name, such as a measurement or a logo.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type OpenFile, stripPublicFolder } from '../props/inline-files';
import { describeBundledFile, EXAMPLE_FILES } from '../saved-props/known-files';
import { PACKAGE_ROOT } from '../system/package-root';
import { readInputFile } from '../system/read-file';
import { formatUserPath, isInClone, resolveUserPath } from './paths';

/**
 * The first of these places that has the file wins:
 * 1. a clone's public/, since Remotion's own commands look only there;
 * 2. the user's folder, and then the folder of the props file;
 * 3. the files that come with the package.
 */
function findFile(file: string, propsFile?: string) {
  const inPublic = resolve(PACKAGE_ROOT, 'public', stripPublicFolder(file));
  const nearUser = [resolveUserPath(file), ...(propsFile ? [resolve(dirname(propsFile), file)] : [])];
  const userPlaces = isInClone ? [inPublic, ...nearUser] : nearUser;
  const isExample = EXAMPLE_FILES.some((name) => name === file);
  const bundledPlaces = isExample ? [inPublic, join(PACKAGE_ROOT, 'examples', file)] : [inPublic];
  const expectedPlace = isInClone ? inPublic : resolveUserPath(file);
  const path = [...userPlaces, ...bundledPlaces].find((place) => existsSync(place)) ?? expectedPlace;
  const ignoredPath = nearUser.find((place) => place !== path && existsSync(place));
  return { path, ignoredPath, isBundled: !userPlaces.includes(path) };
}

/** The returned function adds the path of each file that it reads to `inputPaths`. */
export function createFileOpener(propsFile: string | undefined, inputPaths: string[]): OpenFile {
  return async (file, prop) => {
    const { path, ignoredPath, isBundled } = findFile(file, propsFile);
    const name = formatUserPath(path);
    if (ignoredPath)
      console.error(`Warning: "${prop}" is read from ${name}, and not from ${formatUserPath(ignoredPath)}.`);
    if (isBundled && file.endsWith('.json')) console.error(describeBundledFile(file));
    inputPaths.push(path);
    return { bytes: await readInputFile(path, name), name };
  };
}
