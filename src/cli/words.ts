import { type Command, Option } from 'commander';
import { PALETTE } from '../common/palette';
import { LANGUAGES, type Locale, LOCALES } from '../storyboard/words';
import { PLACEHOLDERS } from '../storyboard/words/say';

function printWords({ locale }: { locale?: Locale }): void {
  const words = Object.fromEntries((locale ? [locale] : LOCALES).map((it) => [it, LANGUAGES[it].texts]));
  console.log(JSON.stringify({ locale, colors: PALETTE, words }, null, 2));
}

export function addWordsCommand(program: Command): void {
  const placeholders = Object.entries(PLACEHOLDERS).map(
    ([name, meaning]) => `  ${`{${name}}`.padEnd(14)}${meaning}`,
  );
  program
    .command('words')
    .description('print the texts and colours that a channel can change, as a props file to edit')
    .addOption(new Option('--locale <language>', 'only this language').choices(LOCALES))
    .addHelpText(
      'after',
      `
Keep what you change, and delete the rest. A text may hold:
${placeholders.join('\n')}

Example:
  words --locale en > channel.json
  render --props channel.json`,
    )
    .action(printWords);
}
