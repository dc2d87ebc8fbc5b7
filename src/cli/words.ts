import { type Command, Option } from 'commander';
import { PALETTE } from '../common/palette';
import { FILM_NAMES } from '../films/props';
import { LANGUAGES, LOCALES, type Tree } from '../words';
import { PLACEHOLDERS } from '../words/say';
import { inlinedProps } from './render-files';
import { givenProps, type RenderOptions } from './render-options';

interface WordsOptions extends Pick<RenderOptions, 'locale' | 'props' | 'timings' | 'versus' | 'film'> {
  used?: boolean;
}

async function usedWords(options: WordsOptions) {
  const { props, names } = await inlinedProps(options, await givenProps(options));
  const { storyboardOf } = await import('../films/storyboard');
  const { lines } = storyboardOf(props, names);
  const tree: Tree = {};
  for (const [path, text] of Object.entries(lines)) {
    const keys = path.split('.');
    keys.slice(0, -1).reduce((branch, key) => (branch[key] ??= {}) as Tree, tree)[keys.at(-1) ?? ''] = text;
  }
  return { locale: props.locale, words: { [props.locale]: tree } };
}

function allWords({ locale }: WordsOptions) {
  const words = Object.fromEntries((locale ? [locale] : LOCALES).map((it) => [it, LANGUAGES[it].texts]));
  return { locale, colors: PALETTE, words };
}

async function printWords(options: WordsOptions): Promise<void> {
  console.log(JSON.stringify(options.used ? await usedWords(options) : allWords(options), null, 2));
}

export function addWordsCommand(program: Command): void {
  const placeholders = Object.entries(PLACEHOLDERS).map(
    ([name, meaning]) => `  ${`{${name}}`.padEnd(14)}${meaning}`,
  );
  const ofVideo = (flag: string, meaning: string) => new Option(flag, meaning).implies({ used: true });
  program
    .command('words')
    .description('print the texts and colours that a channel can change, as a props file to edit')
    .addOption(new Option('--locale <language>', 'only this language').choices(LOCALES))
    .option('--used', 'only the lines that one video uses; the next options say which video')
    .addOption(ofVideo('--props <file>', 'its props, such as NAME.props.json'))
    .addOption(ofVideo('--timings <file>', 'its measurement'))
    .addOption(ofVideo('--versus <file>', 'its second measurement'))
    .addOption(ofVideo('--film <film>', 'its film').choices(FILM_NAMES))
    .addHelpText(
      'after',
      `
Keep what you change, and delete the rest. A text may hold:
${placeholders.join('\n')}

Example:
  words --locale en > channel.json
  render --props channel.json
  words --used --props out/gpu-timing.props.json`,
    )
    .action(printWords);
}
