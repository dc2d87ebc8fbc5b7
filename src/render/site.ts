import { join } from 'node:path';
import { bundle } from '@remotion/bundler';
import { PACKAGE_ROOT } from '../system/package-root';
import { withoutStudio } from './settings';

/** Bundles the composition into `outDir`, and returns what Remotion calls its serve URL. */
export function bundleSite(outDir: string): Promise<string> {
  return bundle({
    entryPoint: join(PACKAGE_ROOT, 'src', 'index.ts'),
    rootDir: PACKAGE_ROOT,
    outDir,
    rspack: true,
    // The cache would be written inside the package, which may be installed.
    enableCaching: false,
    rspackOverride: (config) => withoutStudio({ ...config, devtool: false }),
  });
}
