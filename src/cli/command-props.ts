// Gathers a command's props. Flags win over the props file, which wins over what Studio saved and over Root.tsx.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ExpectedError, getErrorMessage } from '../common/errors';
import { toPlainText } from '../common/plain-text';
import { hasAllProps, PROP_NAMES, type Props, type RawProps } from '../props/props';
import { mergeProps } from '../props/merge-props';
import { listMisspeltPropWarnings, parseSomeProps } from '../props/parse-props';
import { decodeProps } from '../props/inline-files';
import { cleanPropPictures } from '../pictures/shareable';
import { PACKAGE_ROOT } from '../system/package-root';
import { readInputFile } from '../system/read-file';
import { migrateActRows } from '../saved-props/act-rows';
import { resolveProps } from '../saved-props/resolve-props';
import { combineDefaults } from '../saved-props/saved-defaults';
import { defaultPaths, formatUserPath, resolveUserPath } from './paths';
import { createFileOpener } from './prop-files';
import type { RenderOptions } from './render-options';
import { parseRootDefaults } from './root-defaults';

async function readPropsFile(path: string): Promise<Partial<Props>> {
  const name = formatUserPath(path);
  const document = await decodeProps(await readInputFile(path, name), name, (key) =>
    console.error(`Warning: ${name} has the key ${toPlainText(key)} twice, and only the last one counts.`),
  );
  try {
    for (const warning of listMisspeltPropWarnings(document)) console.error(`Warning: ${name}: ${warning}`);
    return parseSomeProps(migrateActRows(document));
  } catch (error) {
    throw new ExpectedError(`${name}: ${getErrorMessage(error)}`);
  }
}

/** Returns what Studio has saved, over the defaults in Root.tsx. */
async function readSavedProps(): Promise<RawProps> {
  const rootDefaults = parseRootDefaults(readFileSync(join(PACKAGE_ROOT, 'src', 'Root.tsx'), 'utf8'));
  if (!existsSync(defaultPaths.savedProps)) return combineDefaults(rootDefaults);
  console.error(`Using the defaults that Studio saved in ${formatUserPath(defaultPaths.savedProps)}.`);
  return combineDefaults(rootDefaults, await readPropsFile(defaultPaths.savedProps));
}

/** Returns only the props that the user gave, in flags or in a props file. It adds no defaults. */
export async function readGivenProps(options: Partial<RenderOptions>): Promise<Partial<Props>> {
  const props = options.props === undefined ? {} : await readPropsFile(resolveUserPath(options.props));
  delete props.cover; // It is for `remotion still`, and our commands always write the cover.
  return mergeProps(props, {
    ...Object.fromEntries(Object.entries(options).filter(([name]) => PROP_NAMES.includes(name))),
    cards: undefined, // The flag --cards is not the prop of that name.
    timings: options.timings && resolveUserPath(options.timings),
    versus: options.versus && resolveUserPath(options.versus),
    series: options.series?.map(resolveUserPath),
    videoFps: options.fps,
    workloadName: options.name,
  });
}

/** Completes the given props from the defaults, and inlines the files that they name, which `inputPaths` lists. */
export async function loadCommandProps(options: { props?: string }, given: Partial<Props>) {
  const propsFile = options.props && resolveUserPath(options.props);
  const saved = hasAllProps(given) ? {} : await readSavedProps();
  const inputPaths: string[] = [];
  const open = createFileOpener(propsFile, inputPaths);
  const { props: inlined, names } = await resolveProps({ saved, given, isFromForm: false }, open);
  const props = await cleanPropPictures(inlined, names.pictures);
  // A measurement that is inline in the props file goes by that file's name in messages.
  return { props, names: { timings: propsFile && formatUserPath(propsFile), ...names }, inputPaths };
}
