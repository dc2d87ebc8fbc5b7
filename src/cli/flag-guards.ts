// Makes sure that nothing which the user typed on the command line is dropped in silence.
import type { Command, Option } from 'commander';
import { UsageError } from '../common/errors';

/** Repeating one of these flags would drop a file or a workload, so it is refused. Other flags only get a warning. */
const UNREPEATABLE_FLAGS = ['timings', 'props', 'output', 'html', 'workload', 'versus', 'save-trace', 'ssh'];
/** npm has its own settings of these names, so finding one set does not mean that a flag was lost. */
const NPM_SETTINGS = ['cache', 'json', 'python'];

function watchForRepeats(command: Command, option: Option): void {
  let first: string | undefined;
  command.on(`option:${option.name()}`, (value: string) => {
    if (value === (first ??= value)) return;
    const repetition = `--${option.name()} is given twice, as ${first} and ${value}.`;
    if (UNREPEATABLE_FLAGS.includes(option.name())) throw new UsageError(`${repetition} It takes one value.`);
    console.error(`Warning: ${repetition} The last counts.`);
  });
}

/** `npm run` takes flags for its own settings if no `--` comes before them, and always does so under PowerShell. */
function checkFlagsKeptByNpm(command: Command): void {
  const { env } = process;
  if (env.npm_lifecycle_event !== command.name()) return;
  const kept = command.options.find(
    (option) =>
      !NPM_SETTINGS.includes(option.name()) && `npm_config_${option.name().replaceAll('-', '_')}` in env,
  );
  if (!kept) return;
  throw new UsageError(
    `npm kept --${kept.name()} for itself. Put -- before the options or, in PowerShell, ` +
      `run: node bin/gpu-timing-explainer.js ${command.name()} --${kept.name()} …`,
  );
}

/** Commander's own message would only say how many arguments are too many. This one names the first. */
function checkStrayArguments({ args: [word], registeredArguments, options }: Command): void {
  const takes = registeredArguments[0]?.name();
  if (word === undefined || takes === 'file' || (takes === 'script' && word.endsWith('.py'))) return;
  const flags = options
    .map(({ long }) => long)
    .filter((flag) => flag === '--timings' || flag === '--workload');
  const fileAdvice = flags.length > 0 ? ` Put a file's name after ${flags.join(' or ')}.` : '';
  throw new UsageError(`"${word}" belongs to no option.${fileAdvice} Quote a text that has spaces.`);
}

export function guardFlags(command: Command): void {
  for (const option of command.options)
    if (option.required && !option.variadic) watchForRepeats(command, option);
  command.hook('preAction', checkFlagsKeptByNpm);
  command.allowExcessArguments().hook('preAction', checkStrayArguments);
}
