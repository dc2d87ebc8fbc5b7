import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, statSync, utimesSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { FONT_FILES } from '../storyboard/typography/faces';
import { PACKAGE_ROOT } from '../system/package-root';
import { withoutStudio } from './remotion-internals';
import { removeFolder } from './scratch';

const UNUSED_MS = 3_600_000;

/** Where tools keep their caches: in the node_modules that holds our dependencies. */
function cacheFolder(): string {
  const remotion = dirname(createRequire(import.meta.url).resolve('remotion/package.json'));
  return join(dirname(remotion), '.cache', 'gpu-timing-explainer');
}

/** Changes with anything that the site is made from. The measurement is no part of it. */
function fingerprint(): string {
  const sources = readdirSync(join(PACKAGE_ROOT, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(tsx?|json)$/.test(name))
    .map((name) => join('src', name));
  const fonts = Object.values(FONT_FILES).map((name) => join('public', name));
  const hash = createHash('sha1');
  for (const name of ['package.json', ...sources.sort(), ...fonts]) {
    hash.update(`${name}\0`).update(readFileSync(join(PACKAGE_ROOT, name)));
  }
  return hash.digest('hex');
}

function keep(site: string, kept: string): void {
  const [cache, draft] = [dirname(kept), `${kept}.${process.pid}`];
  try {
    cpSync(site, draft, { recursive: true });
    renameSync(draft, kept);
    for (const other of readdirSync(cache).map((name) => join(cache, name))) {
      if (Date.now() - statSync(other).mtimeMs > UNUSED_MS) removeFolder(other);
    }
  } catch {
    // The folder is read-only or full, or another render was first. The next render bundles again.
    if (existsSync(draft)) removeFolder(draft);
  }
}

function isKept(site: string): boolean {
  try {
    utimesSync(site, new Date(), new Date());
  } catch {
    // A read-only cache is still good to read.
  }
  return existsSync(join(site, 'index.html'));
}

/** The bundled composition, as Remotion's serve URL: from the cache, or else made in `outDir` and cached. */
export async function obtainSite(outDir: string): Promise<string> {
  const kept = join(cacheFolder(), fingerprint());
  if (isKept(kept)) return kept;
  const { bundle } = await import('@remotion/bundler');
  const site = await bundle({
    entryPoint: join(PACKAGE_ROOT, 'src', 'index.ts'),
    rootDir: PACKAGE_ROOT,
    outDir,
    rspack: true,
    // The bundler's own cache would be written inside the package, which may be installed.
    enableCaching: false,
    rspackOverride: (config) => withoutStudio({ ...config, devtool: false }),
  });
  keep(site, kept);
  return site;
}
