// Remotion's entry point in a clone.
import { registerRoot } from 'remotion';
import { CLONE_FOLDER } from './video/public-files';
import { createRoot } from './studio/StudioRoot';

registerRoot(createRoot(CLONE_FOLDER));
