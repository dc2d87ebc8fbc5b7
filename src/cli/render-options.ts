// Declares the flags that `render` and `regenerate` share.
import { type Command, Option } from 'commander';
import { FILM_NAMES } from '../props/film-names';
import type { Props } from '../props/props';
import { SHAPES } from '../parts/layout';
import { CONCURRENCY, MAX_CONCURRENCY } from '../render/settings';
import { LOCALES } from '../words/locales';
import { createTextParser, createCountParser } from './flag-parsers';
import { defaultPaths, formatUserPath } from './paths';
import { parsePropOptions, PropOption } from './prop-option';

/** A flag that has a prop's name sets that prop. `fps` and `name` set `videoFps` and `workloadName`. */
export interface RenderOptions extends Partial<Omit<Props, 'cards'>> {
  timings?: string;
  versus?: string;
  series?: string[];
  output?: string;
  props?: string;
  fps?: number;
  name?: string;
  /** This flag asks for a picture of each act, and does not set the prop of its name. */
  cards?: boolean;
  concurrency: number;
}

const parseVideoName = createTextParser(
  /[^/\\]\.(mp4|gif)$/i,
  'It must be a file name that ends in .mp4 or .gif.',
);
const parseConcurrency = createCountParser(MAX_CONCURRENCY, ', the cores here');
const splitNames = (text: string) => text.split(',').map((name) => name.trim());

export function addRenderOptions(command: Command): Command {
  return command
    .option(
      '--output <file>',
      `the video, NAME.mp4 or NAME.gif (default: ${formatUserPath(defaultPaths.video)})`,
      parseVideoName,
    )
    .addOption(
      new Option('--film <film>', 'which film (default: the one that suits the files)').choices(FILM_NAMES),
    )
    .addOption(
      new PropOption('--acts <names>', 'which acts, in which order, such as call,timer', 'acts', splitNames),
    )
    .option('--cards', 'also write a picture of each act, as NAME.1.png, NAME.2.png and so on')
    .addOption(
      new Option('--shape <shape>', 'for a feed, for Shorts and Stories, or for slides').choices(SHAPES),
    )
    .addOption(
      new PropOption('--fps <n>', 'frames a second, from 12 to 60; the length stays', 'videoFps', Number),
    )
    .addOption(new Option('--locale <language>', 'the language').choices(LOCALES))
    .addOption(new PropOption('--channel <name>', 'the channel in the footer', 'channel'))
    .addOption(new PropOption('--code <line>', 'the timed line in code samples, such as "model(x)"', 'code'))
    .addOption(
      new PropOption('--slowdown <factor>', 'make the video this many times longer', 'slowdown', Number),
    )
    .addOption(
      new PropOption(
        '--hold-seconds <seconds>',
        'stay this much longer on the last act',
        'holdSeconds',
        Number,
      ),
    )
    .option('--silent-audio', 'add a silent track, so that Telegram shows a seek bar')
    .option('--no-silent-audio', 'leave it out, so that Telegram loops the video')
    .option('--props <file>', 'a JSON file of props, such as NAME.props.json; other options win over it')
    .option('--concurrency <n>', 'how many frames to draw at once', parseConcurrency, CONCURRENCY)
    .hook('preAction', parsePropOptions);
}
