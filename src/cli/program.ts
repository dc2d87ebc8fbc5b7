// Declares the commands and their help. A command's code loads only when it runs, so that the others start quickly.
import { Command, Option } from 'commander';
import packageJson from '../../package.json' with { type: 'json' };
import { FILM_NAMES } from '../props/film-names';
import { LOCALES } from '../words/locales';
import { PLACEHOLDERS } from '../words/placeholders';
import { guardFlags } from './flag-guards';
import { parseNonEmpty, parsePercentage, createCountParser } from './flag-parsers';
import { addMeasureOptions } from './measure-options';
import { defaultPaths, formatUserPath } from './paths';
import { PropOption } from './prop-option';
import { addRenderOptions } from './render-options';

const TIMINGS_DEFAULT = `(default: ${formatUserPath(defaultPaths.timings)})`;

const MEASURE_HELP = `
Examples:
  measure train.py --epochs 3
  measure --workload model.py:make --name "My model"
  measure --workload model.py:before --versus model.py:after
  measure --workload model.py:make --tune
  measure --size 1024 2048 4096 --output sweep.json    writes sweep.1024.json and so on
  measure --ssh gpu-box --remote-dir project --python .venv/bin/python --workload model.py:make`;

const RENDER_HELP = `
Beside NAME.mp4 go its subtitles, cover, post and props: NAME.srt, NAME.cover.png, NAME.post.txt and NAME.props.json.

Examples:
  render --timings my-gpu.json --locale en --output posts/my-gpu.mp4
  render --timings model.json --film profile
  render --timings before.json --versus after.json
  render --series eager.json graph.json compiled.json
  render --props posts/my-gpu.props.json --hold-seconds 4
  render --props channel.json --shape vertical --fps 30`;

const REGENERATE_HELP = `
Examples:
  regenerate --workload model.py:make --name "My model" --code "net(images)"
  regenerate --film profile train.py
  regenerate --workload model.py:make --tune
  regenerate --workload model.py:before --versus model.py:after
  regenerate --workload model.py:make --size 1 8 64`;

const STUDIO_HELP = `
What you set in its form is saved in ${formatUserPath(defaultPaths.savedProps)}, and render uses it too.

Example:
  studio --port 3100 --no-open`;

const REPORT_HELP = `
Examples:
  report timings.json
  report h100.json a100.json --html compare.html
  report main.json branch.json --fail-slower 5
  report trace.json.gz --json`;

const placeholders = Object.entries(PLACEHOLDERS).map(
  ([name, meaning]) => `  ${`{${name}}`.padEnd(14)}${meaning}`,
);
const WORDS_HELP = `
Keep what you change, and delete the rest. A line may hold these placeholders:
${placeholders.join('\n')}

Example:
  words --locale en > channel.json
  render --props channel.json
  words --used --props out/gpu-timing.props.json`;

/** Makes the action that loads a command's module and calls its `run`. */
function runLazily<Args extends unknown[]>(load: () => Promise<{ run: (...args: Args) => Promise<void> }>) {
  return async (...args: Args) => (await load()).run(...args);
}

export function createProgram(): Command {
  const program = new Command('gpu-timing-explainer')
    .description(
      'Finds why a PyTorch model is slow on a GPU, tries the cures, and explains the result in a report or a short video.',
    )
    .version(packageJson.version, '--version', 'print the installed version')
    .showHelpAfterError('Add --help to see the options.')
    .enablePositionalOptions()
    .exitOverride();
  const addCommand = (name: string, help: string) => program.command(name).addHelpText('after', help);

  const measure = addCommand('measure', MEASURE_HELP)
    .description('time a script or a function on a GPU, say why it is slow, and save the measurement')
    .option('--output <file>', `where to write the measurement ${TIMINGS_DEFAULT}`, parseNonEmpty)
    .action(runLazily(() => import('./measure')));
  addMeasureOptions(measure).option(
    '--self-test',
    'print the error of event timing on spins of known length',
  );

  const series = new Option(
    '--series <files...>',
    'several measurements, for the series film: a ranking, or the curve of a sweep',
  );
  const render = addCommand('render', RENDER_HELP)
    .description('make a video of one or more measurements, with subtitles, a cover and a post')
    .option(
      '--timings <file>',
      `the measurement, or a torch.profiler trace ${TIMINGS_DEFAULT}`,
      parseNonEmpty,
    )
    .option('--versus <file>', 'a second measurement, for the comparison film', parseNonEmpty)
    .option('--versus-name <text>', 'what the video calls the second workload', parseNonEmpty)
    .addOption(series.conflicts(['timings', 'versus']))
    .addOption(
      new PropOption(
        '--entry <n>',
        'which measurement of a file that holds several, from 1',
        'entry',
        Number,
      ),
    )
    .option('--gpu-name <name>', "the GPU's name, for a file that names none", parseNonEmpty)
    .option(
      '--name <text>',
      "what the video calls the workload (default: the file's name for it)",
      parseNonEmpty,
    )
    .action(runLazily(() => import('./render')));
  addRenderOptions(render);

  const regenerate = addCommand('regenerate', REGENERATE_HELP)
    .description('measure, then render; if measuring fails, nothing is rendered')
    .option('--timings <file>', `where to write the measurement ${TIMINGS_DEFAULT}`, parseNonEmpty)
    .action(runLazily(() => import('./regenerate')));
  addMeasureOptions(regenerate.optionsGroup('Measuring:'));
  addRenderOptions(regenerate.optionsGroup('Rendering:'));

  addCommand('studio', STUDIO_HELP)
    .description('preview the video and edit its props in Remotion Studio, which only this machine can reach')
    .option('--port <n>', 'the port (default: the first free one from 3000)', createCountParser(65535))
    .option('--no-open', 'do not open a browser')
    .action(runLazily(() => import('./studio')));

  const failSlowerHelp =
    'exit with 3 if a measurement is slower than the first by more than this, beyond noise';
  addCommand('report', REPORT_HELP)
    .description('print a verdict, statistics and findings; several files are compared')
    .argument('<file...>', 'measurements, summaries or torch.profiler traces; the first is the baseline')
    .option('--json', 'print the report as JSON')
    .option('--html <file>', 'also write the report as one self-contained web page, with plots')
    .option('--gpu-name <name>', "the GPU's name, for a file that names none")
    .option('--fail-slower <percent>', failSlowerHelp, parsePercentage)
    .action(runLazily(() => import('./report')));

  const createUsedOption = (flag: string, meaning: string) =>
    new Option(flag, meaning).implies({ used: true });
  addCommand('words', WORDS_HELP)
    .description('print the lines of text and the colours that a channel can change, as a props file to edit')
    .addOption(new Option('--locale <language>', 'only this language').choices(LOCALES))
    .option('--used', 'only the lines that one video uses; the next options say which video')
    .addOption(createUsedOption('--props <file>', 'its props, such as NAME.props.json'))
    .addOption(createUsedOption('--timings <file>', 'its measurement'))
    .addOption(createUsedOption('--versus <file>', 'its second measurement'))
    .addOption(createUsedOption('--film <film>', 'its film').choices(FILM_NAMES))
    .action(runLazily(() => import('./words')));

  program.commands.forEach(guardFlags);
  return program;
}
