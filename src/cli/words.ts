// The `words` command: prints the texts and colours that a channel can change, as a props file.
import { PALETTE } from '../common/palette';
import { buildStoryboard } from '../storyboard/storyboard';
import { LANGUAGES, LOCALES, type TextTree } from '../words';
import { readGivenProps, loadCommandProps } from './command-props';
import type { RenderOptions } from './render-options';

type WordsOptions = Partial<RenderOptions> & { used?: boolean };

/** Nests texts by their dotted keys: { 'call.title': 'Hi' } becomes { call: { title: 'Hi' } }. */
function nestTexts(texts: Record<string, string>): TextTree {
  const tree: TextTree = {};
  for (const [path, text] of Object.entries(texts)) {
    const keys = path.split('.');
    const lastKey = keys.pop() ?? '';
    let branch = tree;
    for (const key of keys) branch = (branch[key] ??= {}) as TextTree;
    branch[lastKey] = text;
  }
  return tree;
}

async function collectUsedWords(options: WordsOptions) {
  const { props, names } = await loadCommandProps(options, await readGivenProps(options));
  const { lines } = buildStoryboard(props, names);
  return { locale: props.locale, words: { [props.locale]: nestTexts(lines) } };
}

function collectAllWords({ locale }: WordsOptions) {
  const words = Object.fromEntries((locale ? [locale] : LOCALES).map((it) => [it, LANGUAGES[it].texts]));
  return { locale, colors: PALETTE, words };
}

export async function run(options: WordsOptions): Promise<void> {
  console.log(
    JSON.stringify(options.used ? await collectUsedWords(options) : collectAllWords(options), null, 2),
  );
}
