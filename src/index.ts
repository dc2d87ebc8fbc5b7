import { registerRoot } from 'remotion';
import { CLONE_FOLDER } from './video/public-files';
import { createRoot } from './video/StudioRoot';

registerRoot(createRoot(CLONE_FOLDER));
