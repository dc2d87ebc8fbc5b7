// Works out the final props of a video. Our commands, Remotion's commands and Studio all go through this one function.
import { inlineFiles, type OpenFile } from '../props/inline-files';
import { hasAllProps } from '../props/props';
import { mergeProps } from '../props/merge-props';
import { parseProps } from '../props/parse-props';
import { dropUnsuitedActs } from './saved-acts';
import { dropOutdatedDescriptions, type PropSources } from './written-for';

/** Merges the given props over the saved ones, validates them, and replaces the names of files by their contents. */
export async function resolveProps({ saved, given, isFromForm }: PropSources, open: OpenFile) {
  // A file that has every prop, as NAME.props.json does, makes the same video whatever Studio has saved.
  const ignoresSaved = hasAllProps(given) && !isFromForm;
  const sources = { saved: ignoresSaved ? {} : saved, given, isFromForm };
  const { props: inlined, names } = await inlineFiles(parseProps(mergeProps(sources.saved, given)), open);
  const { props, ...descriptions } = dropOutdatedDescriptions(inlined, sources);
  if (descriptions.leftOut.length > 0) {
    console.warn(
      `Warning: Left out, because Studio did not save them for these files: ${descriptions.leftOut.join(', ')}. To use them, confirm them in Studio, or give them in a props file.`,
    );
  }
  return { props: dropUnsuitedActs(props, names, sources), names, descriptions };
}
