import { Command, CommanderError } from 'commander';
import { ExpectedError, UsageError } from '../common/errors';
import { exitOnSignals } from '../system/cleanup';
import { addMeasureCommand } from './measure';
import { addRegenerateCommand } from './regenerate';
import { addRenderCommand } from './render';
import { addReportCommand } from './report';

const program = new Command('gpu-timing-explainer')
  .description('Measures a real GPU and turns the measurement into a video on how to time GPU code.')
  .showHelpAfterError('Add --help to see the options.')
  .exitOverride();

addMeasureCommand(program);
addRenderCommand(program);
addRegenerateCommand(program);
addReportCommand(program);

exitOnSignals();
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (error instanceof ExpectedError) {
    console.error(`Error: ${error.message}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
    // A cancelled render can leave one of Remotion's 30-second timers running.
    setTimeout(() => process.exit(), 1000).unref();
  } else throw error;
}
