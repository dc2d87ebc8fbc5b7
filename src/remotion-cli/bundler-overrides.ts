// Our changes to how Remotion bundles the composition. They rely on undocumented names, so check them after an upgrade.
import type { RspackOverrideFn } from '@remotion/bundler';

/** MathJax comes ready to run. Parsing it would slow every bundle, though few videos have a formula. */
const skipParsingMathJax: RspackOverrideFn = (config) => ({
  ...config,
  module: { ...config.module, noParse: /node_modules[\\/]@?mathjax[\\/]/ },
});

/** A render never opens Studio. Leaving Studio's code out of the bundle saves over 100 MiB of memory. */
export const adaptBundleForRender: RspackOverrideFn = (config) =>
  skipParsingMathJax({
    ...config,
    devtool: config.devtool && 'cheap-source-map',
    // Both are names by which Remotion's own code imports Studio.
    externals: { './internals.mjs': 'var undefined', '@remotion/studio': 'var undefined' },
  });

/** Studio names a font by its path from the project's root. That fails for a global install, which lies outside. */
export const adaptBundleForStudio: RspackOverrideFn = (config) =>
  skipParsingMathJax({ ...config, output: { ...config.output, assetModuleFilename: 'studio-[hash][ext]' } });
