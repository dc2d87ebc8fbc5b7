// Remotion reads this file when one of its own commands runs in a clone.
import { Config } from '@remotion/cli/config';
import { configureRemotion } from './src/remotion-cli/configure';

Config.setEntryPoint('src/index.ts');
configureRemotion(process.cwd());
