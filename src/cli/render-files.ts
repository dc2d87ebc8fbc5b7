import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { inlineFiles, insidePublic, type Open } from '../films/inline-files';
import { laidOver, type Props } from '../films/props';
import { interruptibly } from '../system/cleanup';
import { PACKAGE_ROOT } from '../system/package-root';
import { readInputFile } from '../system/read-file';
import { inCheckout, shownPath, typedPath } from './paths';

const PUBLIC = join(PACKAGE_ROOT, 'public');

/**
 * Looks for a file that a prop names in the user's folder and beside the props file. A checkout's public/ comes
 * before those, as it is the only place for Remotion's own commands. An installed package's comes last.
 */
function fileOpener(propsFile: string | undefined, onOpen: (path: string) => void): Open {
  return async (file, prop) => {
    const inPublic = resolve(PUBLIC, insidePublic(file));
    const own = [typedPath(file), ...(propsFile ? [resolve(dirname(propsFile), file)] : [])];
    const places = inCheckout ? [inPublic, ...own] : [...own, inPublic];
    const path = places.find((place) => existsSync(place)) ?? (inCheckout ? inPublic : typedPath(file));
    const passedOver = own.find((place) => place !== path && existsSync(place));
    if (passedOver) {
      console.error(
        `Warning: "${prop}" is read from ${shownPath(path)}, and not from ${shownPath(passedOver)}.`,
      );
    }
    if (prop === 'timings' && !inCheckout && !own.includes(path)) {
      console.error(
        `There is no ${file} here, so this is the bundled measurement. Run measure to time your own GPU.`,
      );
    }
    onOpen(path);
    return { bytes: await readInputFile(path, shownPath(path)), name: shownPath(path) };
  };
}

/** The given props over the saved defaults, with their files inline. `read` has the paths of those files. */
export async function inlinedProps(options: { props?: string }, given: Partial<Props>) {
  const [{ savedDefaults }, { leftOutWarning, withoutOutdated }] = await Promise.all([
    import('../video/saved-defaults'),
    import('../video/written-for'),
  ]);
  const saved = savedDefaults();
  const propsFile = options.props && typedPath(options.props);
  const read: string[] = [];
  const open = fileOpener(propsFile, (path) => read.push(path));
  const { props: inlined, names } = await interruptibly(() => inlineFiles(laidOver(saved, given), open));
  const { props, leftOut } = withoutOutdated(inlined, { saved, given, isFromForm: false });
  if (leftOut.length > 0) console.error(leftOutWarning(leftOut));
  return { props, names: { timings: propsFile && shownPath(propsFile), ...names }, read };
}
