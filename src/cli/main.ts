// The entry point of the command line. It runs a command, and turns its errors into a message and an exit status:
// 2 for wrong usage, and 1 for any other failure.
import { CommanderError } from 'commander';
import { ExpectedError, UsageError } from '../common/errors';
import { exitWithPackageManager } from '../system/cleanup';
import { getErrorCode, createIoError } from '../system/file-errors';
import { createProgram } from './program';

// A pipe that its reader has closed, as `head` does, is not an error.
process.stdout.on('error', (error) => {
  if (getErrorCode(error) === 'EPIPE') return;
  console.error(`Error: ${createIoError('write', 'to the standard output', error).message}`);
  process.exitCode = 1;
});
process.stderr.on('error', () => undefined);
exitWithPackageManager();
try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (error instanceof ExpectedError) {
    console.error(`Error: ${error.message}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  } else throw error;
}
