import { PALETTE } from '../common/palette';
import { buildStoryboard } from '../storyboard/storyboard';
import { LANGUAGES, LOCALES, type TextTree } from '../words';
import { readGivenProps, loadCommandProps } from './command-props';
import type { RenderOptions } from './render-options';

type WordsOptions = Partial<RenderOptions> & { used?: boolean };

async function usedWords(options: WordsOptions) {
  const { props, names } = await loadCommandProps(options, await readGivenProps(options));
  const { lines } = buildStoryboard(props, names);
  const tree: TextTree = {};
  for (const [path, text] of Object.entries(lines)) {
    const keys = path.split('.');
    keys.slice(0, -1).reduce((branch, key) => (branch[key] ??= {}) as TextTree, tree)[keys.at(-1) ?? ''] =
      text;
  }
  return { locale: props.locale, words: { [props.locale]: tree } };
}

function allWords({ locale }: WordsOptions) {
  const words = Object.fromEntries((locale ? [locale] : LOCALES).map((it) => [it, LANGUAGES[it].texts]));
  return { locale, colors: PALETTE, words };
}

export async function run(options: WordsOptions): Promise<void> {
  console.log(JSON.stringify(options.used ? await usedWords(options) : allWords(options), null, 2));
}
