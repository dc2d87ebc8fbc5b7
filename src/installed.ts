// Remotion's entry point for an installed package, where the public folder is the user's own folder.
import { registerRoot } from 'remotion';
import { CLONE_FOLDER } from './video/public-files';
import { createRoot } from './studio/StudioRoot';

const bundled = {
  ...CLONE_FOLDER.bundled,
  'timings.json': new URL('../public/timings.json', import.meta.url).href,
  'example-logo.svg': new URL('../public/example-logo.svg', import.meta.url).href,
};

registerRoot(createRoot({ prefix: '', bundled }));
