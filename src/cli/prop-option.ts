import { type Command, Option } from 'commander';
import { getErrorMessage } from '../common/errors';
import type { Props } from '../props/props';

/** A flag that sets a prop, and is checked by that prop's rule. */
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

/** The rules need the words of every film. So they load once a command is about to run, and never for help. */
export async function parsePropOptions(command: Command): Promise<void> {
  const { parseSomeProps } = await import('../props/props');
  for (const option of command.options.filter((it) => it instanceof PropOption)) {
    const { flags, prop, convert } = option;
    const text: unknown = command.getOptionValue(option.attributeName());
    if (typeof text !== 'string') continue;
    try {
      command.setOptionValueWithSource(
        option.attributeName(),
        parseSomeProps({ [prop]: convert(text) })[prop],
        'cli',
      );
    } catch (error) {
      command.error(`error: option '${flags}' argument '${text}' is invalid. ${getErrorMessage(error)}`);
    }
  }
}
