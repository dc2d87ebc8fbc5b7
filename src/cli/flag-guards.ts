import type { Command, Option } from 'commander';
import { UsageError } from '../common/errors';

/** A second value of these would drop a file or a workload. Of the others, a later value may mean to override. */
const ONE_ONLY = ['timings', 'props', 'output', 'html', 'workload', 'versus', 'save-trace', 'ssh'];
/** npm has settings of these names itself. */
const NPM_SETTINGS = ['cache', 'json', 'python'];

function watchForRepeats(command: Command, option: Option): void {
  let first: string | undefined;
  command.on(`option:${option.name()}`, (value: string) => {
    if (value === (first ??= value)) return;
    const fact = `--${option.name()} is given twice, as ${first} and ${value}.`;
    if (ONE_ONLY.includes(option.name())) throw new UsageError(`${fact} It takes one value.`);
    console.error(`Warning: ${fact} The last counts.`);
  });
}

/** Without `--` before them, or under PowerShell, npm keeps the flags as settings of its own. */
function refuseFlagsKeptByNpm(command: Command): void {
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

/** Sees that no flag which the user typed is dropped in silence. */
export function guardFlags(command: Command): void {
  for (const option of command.options)
    if (option.required && !option.variadic) watchForRepeats(command, option);
  command.hook('preAction', refuseFlagsKeptByNpm);
}
