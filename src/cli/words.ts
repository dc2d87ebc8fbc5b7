import { PALETTE } from '../common/palette';
import { storyboardOf } from '../films/storyboard';
import { LANGUAGES, LOCALES, type Tree } from '../words';
import { givenProps, inlinedProps } from './render-files';
import type { RenderOptions } from './render-options';

type WordsOptions = Partial<RenderOptions> & { used?: boolean };

async function usedWords(options: WordsOptions) {
  const { props, names } = await inlinedProps(options, await givenProps(options));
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

export async function run(options: WordsOptions): Promise<void> {
  console.log(JSON.stringify(options.used ? await usedWords(options) : allWords(options), null, 2));
}
