import { getRemotionEnvironment, registerRoot } from 'remotion';
import { Root } from './Root';
import { StudioRoot } from './video/StudioRoot';

registerRoot(getRemotionEnvironment().isStudio ? StudioRoot : Root);
