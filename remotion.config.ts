import { Config } from '@remotion/cli/config';
import { configureRemotion } from './src/render/remotion-config';

Config.setEntryPoint('src/index.ts');
configureRemotion(process.cwd());
