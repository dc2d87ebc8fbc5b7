// Gathers a command's props: from its flags, its props file, Studio's defaults and the files that they name.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ExpectedError, getErrorMessage } from '../common/errors';
import { toPlainText } from '../common/plain-text';
import { stripPublicFolder, type OpenFile } from '../props/inline-files';
import {
  hasAllProps,
  mergeProps,
  listMisspeltPropWarnings,
  parseSomeProps,
  PROP_NAMES,
  type Props,
  type RawProps,
} from '../props/props';
import { isJsonObject } from '../recording/file/json-values';
import { cleanPropPictures } from '../pictures/shareable';
import { PACKAGE_ROOT } from '../system/package-root';
import { readDocument, readInputFile } from '../system/read-file';
import { migrateActRows } from '../saved-props/act-rows';
import { combineDefaults, describeBundledFile, EXAMPLE_FILES } from '../saved-props/saved-defaults';
import { resolveProps } from '../saved-props/written-for';
import { defaultPaths, isInCheckout, formatUserPath, resolveUserPath } from './paths';
import type { RenderOptions } from './render-options';
import { parseRootDefaults } from './root-defaults';

const PUBLIC = join(PACKAGE_ROOT, 'public');

/**
 * Looks for a file that a prop names in the user's folder and beside the props file. A checkout's public/ comes
 * before those, as it is the only place for Remotion's own commands. An installed package's comes after,
 * and the example card's own files come last.
 */
function findFile(file: string, propsFile?: string) {
  const inPublic = resolve(PUBLIC, stripPublicFolder(file));
  const own = [resolveUserPath(file), ...(propsFile ? [resolve(dirname(propsFile), file)] : [])];
  const example = EXAMPLE_FILES.filter((name) => name === file).map((name) =>
    join(PACKAGE_ROOT, 'examples', name),
  );
  const users = isInCheckout ? [inPublic, ...own] : own;
  const path =
    [...users, inPublic, ...example].find((place) => existsSync(place)) ??
    (isInCheckout ? inPublic : resolveUserPath(file));
  const passedOver = own.find((place) => place !== path && existsSync(place));
  return { path, passedOver, isBundled: !users.includes(path) };
}

function fileOpener(propsFile: string | undefined, read: string[]): OpenFile {
  return async (file, prop) => {
    const { path, passedOver, isBundled } = findFile(file, propsFile);
    const name = formatUserPath(path);
    if (passedOver)
      console.error(`Warning: "${prop}" is read from ${name}, and not from ${formatUserPath(passedOver)}.`);
    if (isBundled && file.endsWith('.json')) console.error(describeBundledFile(file));
    read.push(path);
    return { bytes: await readInputFile(path, name), name };
  };
}

async function readPropsFile(path: string): Promise<Partial<Props>> {
  const name = formatUserPath(path);
  const document = await readDocument(path, name, (key) =>
    console.error(`Warning: ${name} has the key ${toPlainText(key)} twice, and only the last one counts.`),
  );
  try {
    if (!isJsonObject(document)) throw new ExpectedError('Props must be one JSON object.');
    for (const warning of listMisspeltPropWarnings(document)) console.error(`Warning: ${name}: ${warning}`);
    return parseSomeProps(migrateActRows(document));
  } catch (error) {
    throw new ExpectedError(`${name}: ${getErrorMessage(error)}`);
  }
}

const hasStudioFile = () => existsSync(defaultPaths.savedProps);

/** What Studio has saved, over the defaults in Root.tsx. */
async function readSavedProps(): Promise<RawProps> {
  const root = parseRootDefaults(readFileSync(join(PACKAGE_ROOT, 'src', 'Root.tsx'), 'utf8'));
  return combineDefaults(root, hasStudioFile() ? await readPropsFile(defaultPaths.savedProps) : undefined);
}

/** Only what the user gave, so that the defaults saved in Studio hold for the rest. */
export async function readGivenProps(options: Partial<RenderOptions>): Promise<Partial<Props>> {
  const props = options.props === undefined ? {} : await readPropsFile(resolveUserPath(options.props));
  delete props.cover;
  return mergeProps(props, {
    ...Object.fromEntries(Object.entries(options).filter(([name]) => PROP_NAMES.includes(name))),
    timings: options.timings && resolveUserPath(options.timings),
    versus: options.versus && resolveUserPath(options.versus),
    series: options.series?.map(resolveUserPath),
    videoFps: options.fps,
    workloadName: options.name,
  });
}

/** The given props over the saved defaults, with their files inline. `read` has the paths of those files. */
export async function loadCommandProps(options: { props?: string }, given: Partial<Props>) {
  const propsFile = options.props && resolveUserPath(options.props);
  const read: string[] = [];
  if (hasStudioFile() && !hasAllProps(given))
    console.error(`Using the defaults that Studio saved in ${formatUserPath(defaultPaths.savedProps)}.`);
  const sources = { saved: hasAllProps(given) ? {} : await readSavedProps(), given, isFromForm: false };
  const { props: inlined, names } = await resolveProps(sources, fileOpener(propsFile, read));
  const props = await cleanPropPictures(inlined, names.pictures);
  return { props, names: { timings: propsFile && formatUserPath(propsFile), ...names }, read };
}
