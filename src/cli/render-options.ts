// The flags that `render` and `regenerate` share.
import { type Command, Option } from 'commander';
import { FILM_NAMES, type Props } from '../films/props';
import { SHAPES } from '../parts/layout';
import { CONCURRENCY, MAX_CONCURRENCY } from '../render/settings';
import { LOCALES } from '../words';
import { asProp, textLike, upTo } from './flag-values';
import { defaultPaths, shownPath } from './paths';

/** A flag that has a prop's name sets that prop. `fps` and `name` set `videoFps` and `workloadName`. */
export interface RenderOptions extends Partial<Props> {
  timings?: string;
  versus?: string;
  series?: string[];
  output?: string;
  props?: string;
  fps?: number;
  name?: string;
  cards?: boolean;
  concurrency: number;
}

const videoName = textLike(/[^/\\]\.(mp4|gif)$/i, 'It must be a file name that ends in .mp4 or .gif.');
const tabs = upTo(MAX_CONCURRENCY, ', the cores here');
const acts = asProp('acts', (text) => text.split(',').map((name) => name.trim()));
const oneOf = (choices: readonly string[], flag: string, meaning: string) =>
  new Option(flag, meaning).choices(choices);

export function addRenderOptions(command: Command): Command {
  return command
    .option(
      '--output <file>',
      `the video, NAME.mp4 or NAME.gif (default: ${shownPath(defaultPaths.video)})`,
      videoName,
    )
    .addOption(oneOf(FILM_NAMES, '--film <film>', 'which film (default: the one that suits the input)'))
    .option('--acts <names>', 'which acts, in which order, such as call,timer', acts)
    .option('--cards', 'also write each act at rest, as NAME.1.png, NAME.2.png and so on')
    .addOption(oneOf(SHAPES, '--shape <shape>', 'for a feed, for Shorts and Stories, or for slides'))
    .option('--fps <n>', 'frames a second, from 12 to 60; the length stays', asProp('videoFps', Number))
    .addOption(oneOf(LOCALES, '--locale <language>', 'the language'))
    .option('--channel <name>', 'the channel in the footer', asProp('channel'))
    .option('--code <line>', 'the timed line in the snippets, such as "model(x)"', asProp('code'))
    .option('--slowdown <factor>', 'make the video this many times longer', asProp('slowdown', Number))
    .option(
      '--hold-seconds <seconds>',
      'stay this much longer on the last act',
      asProp('holdSeconds', Number),
    )
    .option('--silent-audio', 'add a silent track, so that Telegram shows a seek bar')
    .option('--no-silent-audio', 'leave it out, so that Telegram loops the video')
    .option('--props <file>', 'a JSON file of props, such as NAME.props.json; other options win over it')
    .option('--concurrency <tabs>', 'browser tabs to draw in', tabs, CONCURRENCY);
}
