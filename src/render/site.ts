import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  type Stats,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { FONT_FILES } from '../parts/typography/faces';
import { PACKAGE_ROOT } from '../system/package-root';
import { withoutStudio } from './remotion-internals';
import { removeFolder } from './scratch';

const UNUSED_MS = 3_600_000;
/** All that a site needs of public/, which may also hold large traces. */
const ASSETS = [...Object.values(FONT_FILES), 'silence.wav'];
const MANIFEST = 'manifest.txt';

/** Where tools keep their caches: in the node_modules that holds our dependencies. */
function cacheFolder(): string {
  const remotion = dirname(createRequire(import.meta.url).resolve('remotion/package.json'));
  return join(dirname(remotion), '.cache', 'gpu-timing-explainer');
}

/** Changes with anything that the site is made from. The measurement is no part of it. */
function fingerprint(): string {
  const sources = readdirSync(join(PACKAGE_ROOT, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(tsx?|json)$/.test(name))
    .map((name) => join('src', name))
    // An editor's lock is a link to nothing.
    .filter((name) => existsSync(join(PACKAGE_ROOT, name)));
  const assets = ASSETS.map((name) => join('public', name));
  const hash = createHash('sha1');
  for (const name of ['package.json', ...sources.sort(), ...assets]) {
    hash.update(`${name}\0`).update(readFileSync(join(PACKAGE_ROOT, name)));
  }
  return hash.digest('hex');
}

/** The files of a site and their sizes, to tell a whole one from a damaged one. */
function manifestOf(site: string): string {
  const names = readdirSync(site, { recursive: true, encoding: 'utf8' }).filter((name) => name !== MANIFEST);
  const sizeOf = (stats: Stats) => (stats.isFile() ? stats.size : 0);
  return names
    .sort()
    .map((name) => `${name} ${sizeOf(statSync(join(site, name)))}`)
    .join('\n');
}

function keep(site: string, kept: string): void {
  const [cache, draft] = [dirname(kept), `${kept}.${process.pid}`];
  try {
    cpSync(site, draft, { recursive: true });
    writeFileSync(join(draft, MANIFEST), manifestOf(draft));
    if (existsSync(kept) && !isWhole(kept)) removeFolder(kept);
    renameSync(draft, kept);
    for (const other of readdirSync(cache).map((name) => join(cache, name))) {
      if (Date.now() - statSync(other).mtimeMs > UNUSED_MS) removeFolder(other);
    }
  } catch {
    // The folder is read-only or full, or another render was first. The next render bundles again.
    if (existsSync(draft)) removeFolder(draft);
  }
}

function isWhole(site: string): boolean {
  const manifest = join(site, MANIFEST);
  return existsSync(manifest) && readFileSync(manifest, 'utf8') === manifestOf(site);
}

function isKept(site: string): boolean {
  try {
    utimesSync(site, new Date(), new Date());
  } catch {
    // A read-only cache is still good to read.
  }
  return isWhole(site);
}

/** The bundled composition, as Remotion's serve URL: from the cache, or else made in `outDir` and cached. */
export async function obtainSite(outDir: string): Promise<string> {
  const kept = join(cacheFolder(), fingerprint());
  if (isKept(kept)) return kept;
  const { bundle } = await import('@remotion/bundler');
  const publicDir = join(outDir, 'public');
  for (const name of ASSETS) cpSync(join(PACKAGE_ROOT, 'public', name), join(publicDir, name));
  const site = await bundle({
    entryPoint: join(PACKAGE_ROOT, 'src', 'video', 'player-entry.tsx'),
    rootDir: PACKAGE_ROOT,
    outDir: join(outDir, 'bundle'),
    publicDir,
    rspack: true,
    // The bundler's own cache would be written inside the package, which may be installed.
    enableCaching: false,
    rspackOverride: (config) => withoutStudio({ ...config, devtool: false }),
  });
  keep(site, kept);
  return site;
}
