import { type Command, InvalidArgumentError, Option } from 'commander';
import { ExpectedError, messageOf } from '../common/errors';
import { plainText } from '../common/plain-text';
import { isFields } from '../measurement/formats/fields';
import { CONCURRENCY, MAX_CONCURRENCY } from '../render/settings';
import { SHAPES } from '../parts/layout';
import { FILM_NAMES, laidOver, nearMisses, parseSomeProps, type Props } from '../films/props';
import { LOCALES } from '../words';
import { readDocument } from '../system/read-file';
import { defaultPaths, shownPath, typedPath } from './paths';

const PROP_FLAGS = [
  'film',
  'acts',
  'locale',
  'channel',
  'code',
  'slowdown',
  'holdSeconds',
  'silentAudio',
  'entry',
  'gpuName',
  'versusName',
  'shape',
] as const;

export interface RenderOptions extends Partial<Pick<Props, (typeof PROP_FLAGS)[number]>> {
  timings?: string;
  versus?: string;
  series?: string[];
  output?: string;
  props?: string;
  /** These two set the props `videoFps` and `workloadName`. */
  fps?: number;
  name?: string;
  cards?: boolean;
  concurrency: number;
}

/** Checks a flag by the rule of the prop that it sets. */
export function asProp(
  name: keyof Props,
  convert: (text: string) => unknown = String,
): (text: string) => unknown {
  return (text) => {
    try {
      return parseSomeProps({ [name]: convert(text) })[name];
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };
}

function videoName(text: string): string {
  if (/[^/\\]\.(mp4|gif)$/i.test(text)) return text;
  throw new InvalidArgumentError('It must be a file name that ends in .mp4 or .gif.');
}

function tabs(text: string): number {
  const count = Number(text);
  if (Number.isInteger(count) && count >= 1 && count <= MAX_CONCURRENCY) return count;
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MAX_CONCURRENCY}, the cores here.`);
}

export function addRenderOptions(command: Command): Command {
  return command
    .option(
      '--output <file>',
      `the video, NAME.mp4 or NAME.gif (default: ${shownPath(defaultPaths.video)})`,
      videoName,
    )
    .addOption(
      new Option('--film <film>', 'which film (default: the one that suits the input)').choices(FILM_NAMES),
    )
    .option(
      '--acts <names>',
      'which acts, in which order, such as call,timer',
      asProp('acts', (text) => text.split(',').map((name) => name.trim())),
    )
    .option('--cards', 'also write each act at rest, as NAME.1.png, NAME.2.png and so on')
    .addOption(
      new Option('--shape <shape>', 'for a feed, for Shorts and Stories, or for slides').choices(SHAPES),
    )
    .option('--fps <n>', 'frames a second, from 12 to 60; the length stays', asProp('videoFps', Number))
    .addOption(new Option('--locale <language>', 'the language').choices(LOCALES))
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

export function videoPath({ output }: RenderOptions): string {
  return output === undefined ? defaultPaths.video : typedPath(output);
}

async function propsIn(path: string): Promise<Partial<Props>> {
  const document = await readDocument(path, shownPath(path), (key) =>
    console.error(
      `Warning: ${shownPath(path)} has the key ${plainText(key)} twice, and only the last one counts.`,
    ),
  );
  try {
    if (!isFields(document)) throw new ExpectedError('Props must be one JSON object.');
    for (const warning of nearMisses(document)) console.error(`Warning: ${shownPath(path)}: ${warning}`);
    return parseSomeProps(document);
  } catch (error) {
    throw new ExpectedError(`${shownPath(path)}: ${messageOf(error)}`);
  }
}

/** Only what the user gave, so that the defaults saved in Studio hold for the rest. */
export async function givenProps(options: Partial<RenderOptions>): Promise<Partial<Props>> {
  const props = options.props === undefined ? {} : await propsIn(typedPath(options.props));
  delete props.cover;
  return laidOver(props, {
    ...Object.fromEntries(PROP_FLAGS.map((name) => [name, options[name]])),
    timings: options.timings && typedPath(options.timings),
    versus: options.versus && typedPath(options.versus),
    series: options.series?.map(typedPath),
    videoFps: options.fps,
    workloadName: options.name,
  });
}
