// Bundles the player, and caches the bundle. A cached folder is named SOURCES.CONTENT, after two digests,
// so one comparison of names tells that it is neither outdated nor damaged.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { FONT_FILES } from '../parts/typography/faces';
import { PACKAGE_ROOT } from '../system/package-root';
import { withoutStudio } from './remotion-internals';
import { removeFolder } from './scratch';

const UNUSED_MS = 3_600_000;
/** All that a site needs of public/, which may also hold large traces. */
export const ASSETS = [...Object.values(FONT_FILES), 'silence.wav'].map((name) => join('public', name));
/** Where tools keep their caches: in the node_modules that holds our dependencies. */
const REMOTION_PACKAGE = createRequire(import.meta.url).resolve('remotion/package.json');
const CACHE = join(REMOTION_PACKAGE, '..', '..', '.cache', 'gpu-timing-explainer');

/** The player gets a finished storyboard and runs only the acts' views, so these folders are bundled as empty. */
const LEFT_OUT = Object.fromEntries(
  ['measurement', 'films/subjects'].map((name) => [join(PACKAGE_ROOT, 'src', name), false as const]),
);

const namesIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
const cachedSites = () => (existsSync(CACHE) ? readdirSync(CACHE).map((name) => join(CACHE, name)) : []);

function digestOf(folder: string, names = namesIn(folder)): string {
  const hash = createHash('sha1');
  for (const name of names) {
    // An editor's lock file can be a dangling link.
    const isFile = statSync(join(folder, name), { throwIfNoEntry: false })?.isFile();
    if (isFile) hash.update(`${name}\0`).update(readFileSync(join(folder, name)));
  }
  return hash.digest('hex').slice(0, 16);
}

function addToCache(site: string, prefix: string): void {
  const draft = join(CACHE, `draft.${process.pid}`);
  try {
    for (const other of cachedSites()) {
      const isDamaged = other.startsWith(prefix) && other !== prefix + digestOf(other);
      if (isDamaged || Date.now() - statSync(other).mtimeMs > UNUSED_MS) removeFolder(other);
    }
    cpSync(site, draft, { recursive: true });
    renameSync(draft, prefix + digestOf(site));
  } catch {
    // The folder is read-only or full, or another render was first. The next render bundles again.
    if (existsSync(draft)) removeFolder(draft);
  }
}

/** The bundled composition, as Remotion's serve URL: from the cache, or else made in `outDir` and cached. */
export async function obtainSite(outDir: string): Promise<string> {
  const code = namesIn(join(PACKAGE_ROOT, 'src')).filter((name) => /\.(tsx?|json)$/.test(name));
  const sources = ['package.json', ...code.map((name) => join('src', name)), ...ASSETS];
  const prefix = join(CACHE, `${digestOf(PACKAGE_ROOT, sources)}.`);
  const cached = cachedSites().find((site) => site.startsWith(prefix) && site === prefix + digestOf(site));
  if (cached) {
    // Marks it as in use. A read-only cache is still good to read.
    await utimes(cached, new Date(), new Date()).catch(() => undefined);
    return cached;
  }
  const { bundle } = await import('@remotion/bundler');
  for (const name of ASSETS) cpSync(join(PACKAGE_ROOT, name), join(outDir, name));
  const site = await bundle({
    entryPoint: join(PACKAGE_ROOT, 'src', 'video', 'player-entry.tsx'),
    rootDir: PACKAGE_ROOT,
    outDir: join(outDir, 'bundle'),
    publicDir: join(outDir, 'public'),
    rspack: true,
    // The bundler's own cache would be written inside the package, which may be installed.
    enableCaching: false,
    rspackOverride: (config) =>
      withoutStudio({
        ...config,
        devtool: false,
        resolve: { ...config.resolve, alias: { ...config.resolve?.alias, ...LEFT_OUT } },
      }),
  });
  addToCache(site, prefix);
  return site;
}
