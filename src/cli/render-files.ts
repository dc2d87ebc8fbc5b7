// Gathers a command's props: from its flags, its props file, Studio's defaults and the files that they name.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ExpectedError, messageOf } from '../common/errors';
import { plainText } from '../common/plain-text';
import { insidePublic, type Open } from '../films/inline-files';
import {
  areComplete,
  laidOver,
  nearMisses,
  parseSomeProps,
  PROP_NAMES,
  type Props,
  type RawProps,
} from '../films/props';
import { isFields } from '../measurement/formats/fields';
import { withShareablePictures } from '../pictures/shareable';
import { PACKAGE_ROOT } from '../system/package-root';
import { readDocument, readInputFile } from '../system/read-file';
import { withActs } from '../video/act-rows';
import { combineDefaults, describeBundledFile, EXAMPLE_FILES } from '../video/saved-defaults';
import { resolvedProps } from '../video/written-for';
import { defaultPaths, inCheckout, shownPath, typedPath } from './paths';
import type { RenderOptions } from './render-options';
import { parseRootDefaults } from './root-defaults';

const PUBLIC = join(PACKAGE_ROOT, 'public');

/**
 * Looks for a file that a prop names in the user's folder and beside the props file. A checkout's public/ comes
 * before those, as it is the only place for Remotion's own commands. An installed package's comes after,
 * and the example card's own files come last.
 */
function findFile(file: string, propsFile?: string) {
  const inPublic = resolve(PUBLIC, insidePublic(file));
  const own = [typedPath(file), ...(propsFile ? [resolve(dirname(propsFile), file)] : [])];
  const example = EXAMPLE_FILES.filter((name) => name === file).map((name) =>
    join(PACKAGE_ROOT, 'examples', name),
  );
  const users = inCheckout ? [inPublic, ...own] : own;
  const path =
    [...users, inPublic, ...example].find((place) => existsSync(place)) ??
    (inCheckout ? inPublic : typedPath(file));
  const passedOver = own.find((place) => place !== path && existsSync(place));
  return { path, passedOver, isBundled: !users.includes(path) };
}

function fileOpener(propsFile: string | undefined, read: string[]): Open {
  return async (file, prop) => {
    const { path, passedOver, isBundled } = findFile(file, propsFile);
    const name = shownPath(path);
    if (passedOver)
      console.error(`Warning: "${prop}" is read from ${name}, and not from ${shownPath(passedOver)}.`);
    if (isBundled && file.endsWith('.json')) console.error(describeBundledFile(file));
    read.push(path);
    return { bytes: await readInputFile(path, name), name };
  };
}

async function propsIn(path: string): Promise<Partial<Props>> {
  const name = shownPath(path);
  const document = await readDocument(path, name, (key) =>
    console.error(`Warning: ${name} has the key ${plainText(key)} twice, and only the last one counts.`),
  );
  try {
    if (!isFields(document)) throw new ExpectedError('Props must be one JSON object.');
    for (const warning of nearMisses(document)) console.error(`Warning: ${name}: ${warning}`);
    return parseSomeProps(withActs(document));
  } catch (error) {
    throw new ExpectedError(`${name}: ${messageOf(error)}`);
  }
}

const hasStudioFile = () => existsSync(defaultPaths.savedProps);

/** What Studio has saved, over the defaults in Root.tsx. */
async function readSavedProps(): Promise<RawProps> {
  const root = parseRootDefaults(readFileSync(join(PACKAGE_ROOT, 'src', 'Root.tsx'), 'utf8'));
  return combineDefaults(root, hasStudioFile() ? await propsIn(defaultPaths.savedProps) : undefined);
}

/** Only what the user gave, so that the defaults saved in Studio hold for the rest. */
export async function givenProps(options: Partial<RenderOptions>): Promise<Partial<Props>> {
  const props = options.props === undefined ? {} : await propsIn(typedPath(options.props));
  delete props.cover;
  return laidOver(props, {
    ...Object.fromEntries(Object.entries(options).filter(([name]) => PROP_NAMES.includes(name))),
    timings: options.timings && typedPath(options.timings),
    versus: options.versus && typedPath(options.versus),
    series: options.series?.map(typedPath),
    videoFps: options.fps,
    workloadName: options.name,
  });
}

/** The given props over the saved defaults, with their files inline. `read` has the paths of those files. */
export async function inlinedProps(options: { props?: string }, given: Partial<Props>) {
  const propsFile = options.props && typedPath(options.props);
  const read: string[] = [];
  if (hasStudioFile() && !areComplete(given))
    console.error(`Using the defaults that Studio saved in ${shownPath(defaultPaths.savedProps)}.`);
  const sources = { saved: areComplete(given) ? {} : await readSavedProps(), given, isFromForm: false };
  const { props: inlined, names } = await resolvedProps(sources, fileOpener(propsFile, read));
  const props = await withShareablePictures(inlined, names.pictures);
  return { props, names: { timings: propsFile && shownPath(propsFile), ...names }, read };
}
