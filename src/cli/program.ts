import { Command } from 'commander';
import { guardFlags } from './flag-guards';
import { addMeasureCommand } from './measure';
import { addRegenerateCommand } from './regenerate';
import { addRenderCommand } from './render';
import { addReportCommand } from './report';
import { addWordsCommand } from './words';

export function createProgram(): Command {
  const program = new Command('gpu-timing-explainer')
    .description('Measures a real GPU and turns the measurement into a video on how to time GPU code.')
    .showHelpAfterError('Add --help to see the options.')
    .exitOverride();

  addMeasureCommand(program);
  addRenderCommand(program);
  addRegenerateCommand(program);
  addReportCommand(program);
  addWordsCommand(program);
  program.commands.forEach(guardFlags);

  return program;
}
