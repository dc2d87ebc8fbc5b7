import { CommanderError } from 'commander';
import { ExpectedError, UsageError } from '../common/errors';
import { exitOnSignals, exitWithPackageManager } from '../system/cleanup';
import { createProgram } from './program';

exitOnSignals();
exitWithPackageManager();
try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (error instanceof ExpectedError) {
    console.error(`Error: ${error.message}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
    // A cancelled render can leave one of Remotion's 30-second timers running.
    setTimeout(() => process.exit(), 1000).unref();
  } else throw error;
}
