// Flags that set a prop, such as --fps. The schema of the props checks their values, so the limits are stated once.
import { type Command, Option } from 'commander';
import { getErrorMessage } from '../common/errors';
import type { Props } from '../props/props';

export class PropOption extends Option {
  constructor(
    flags: string,
    description: string,
    readonly prop: keyof Props,
    readonly convert: (text: string) => unknown = String,
  ) {
    super(flags, description);
  }
}

/** The schema imports every text of the films. So it loads just before a command runs, and never for --help. */
export async function parsePropOptions(command: Command): Promise<void> {
  const { parseSomeProps } = await import('../props/parse-props');
  for (const option of command.options.filter((it) => it instanceof PropOption)) {
    const { flags, prop, convert } = option;
    const text: unknown = command.getOptionValue(option.attributeName());
    if (typeof text !== 'string') continue;
    try {
      const value = parseSomeProps({ [prop]: convert(text) })[prop];
      command.setOptionValueWithSource(option.attributeName(), value, 'cli');
    } catch (error) {
      command.error(`error: option '${flags}' argument '${text}' is invalid. ${getErrorMessage(error)}`);
    }
  }
}
