// The cover is a film's first and last frame, and so its thumbnail. It states the main fact in two large lines,
// above either a drawing or two bars.
import { type Tone, TONE_COLOR } from './captions';
import { Drawing, type Mark } from './drawing';
import { type Box, boxWidth, sliceRows, splitIntoGrid } from './geometry';
import { Lanes } from './lanes';
import type { LayoutKit } from './layout-kit';
import { placeLogo } from './picture/picture';
import { Logo } from './picture/picture.view';
import { computeBarLengths, type Reading } from './readings';
import { useTheme } from './theme';
import { STYLE, type TextStyle } from './typography/faces';
import { Text, Texts } from './typography/text';
import { getLabelBox, measureMinWidth } from './typography/typesetter';

export interface CoverContent {
  tone: Tone;
  /** The small line at the top, which says what the film is about. */
  topic: string;
  /** Replaces the topic if a long name makes that too wide. */
  shortTopic?: string;
  /** The first half of the main fact, such as "Down to 0.825 ms:". */
  lead: string;
  /** The second half, which is larger and in the tone's colour, such as "4.4× faster". */
  punch: string;
  /** The two figures behind the main fact. They are drawn as bars if there is no picture. */
  readings: [Reading, Reading];
  picture?: Mark[];
  /**
   * For the picture of a comparison, which variants it shows: only the first, both together, or one in each
   * half. The times of the readings are then written above it.
   */
  shows?: 'first' | 'both' | 'halves';
}

export type CoverScene = ReturnType<typeof layOutCover>;

const FIGURE_STYLE: TextStyle = { ...STYLE.title, role: 'label', size: 72 };

/** Lays out the names and times that stand above the picture of a comparison. */
function layOutHeadings(
  { shows, readings }: CoverContent,
  row: Box,
  { typesetter, layout }: LayoutKit,
): Mark[] {
  if (!shows) return [];
  if (shows === 'halves') {
    const halves = splitIntoGrid(row, 2, 1, layout.stage.left);
    return readings.flatMap(({ name, shown, color }, index): Mark[] => {
      const half = halves[index] ?? row;
      return [
        { label: typesetter.line(name, STYLE.label, sliceRows(half, 0, 0.36)), color: 'text' },
        { label: typesetter.line(shown, FIGURE_STYLE, sliceRows(half, 0.36, 1)), color },
      ];
    });
  }
  const bothTimes = readings.map((reading) => reading.shown).join(' → ');
  const firstName = typesetter.line(`${readings[0].name}:`, STYLE.label, sliceRows(row, 0.66, 1));
  const times: Mark = {
    label: typesetter.line(bothTimes, FIGURE_STYLE, sliceRows(row, -0.15, 0.5)),
    color: 'text',
  };
  return shows === 'first' ? [times, { label: firstName, color: 'faint' }] : [times];
}

/** The two bars are laid out as lanes, so that they can morph into the first act's lanes. */
function layOutBars(readings: Reading[], { typesetter, layout }: LayoutKit) {
  const barLengths = computeBarLengths(readings);
  const cells = splitIntoGrid(layout.cover.bars, 1, 2, 46);
  return readings.map(({ name, shown, color }, index) => {
    const cell = cells[index] ?? layout.cover.bars;
    const caption = sliceRows(cell, 0, 0.46);
    // A long name makes the figure smaller, but may not take more than about three quarters of the line.
    const nameWidth = Math.min(measureMinWidth(name, STYLE.figure) + 25, boxWidth(caption) * 0.74);
    const figure = typesetter.figure(shown, FIGURE_STYLE, caption, nameWidth);
    const nameBox = { ...sliceRows(caption, 0.16, 1), right: getLabelBox(figure).left - 24 };
    return {
      lane: { track: sliceRows(cell, 0.48, 1), color, names: [], filled: barLengths[index] },
      name: typesetter.line(name, { ...STYLE.figure, size: 46 }, nameBox),
      figure,
    };
  });
}

export function layOutCover(content: CoverContent, hasLogo: boolean, kit: LayoutKit) {
  const { typesetter } = kit;
  const { cover } = kit.layout;
  const logo = hasLogo ? placeLogo(cover.topic) : undefined;
  const topicBox = { ...cover.topic, right: logo ? logo.left - 24 : cover.topic.right };
  const isTopicTooWide = measureMinWidth(content.topic, STYLE.tip) > boxWidth(topicBox);
  const topic = isTopicTooWide ? (content.shortTopic ?? content.topic) : content.topic;
  const bars = content.picture ? [] : layOutBars(content.readings, kit);

  const factBox = sliceRows(cover.fact, 0, content.shows ? 0.7 : 1);
  const headingsBox = { ...cover.bars, top: factBox.bottom + 26, bottom: cover.bars.top - 6 };
  // A no-break space keeps a percentage on one line with the last word, as in "87% idle".
  const punch = content.punch.replace(/(?<=%) (?=\S+$)/, '\u00a0');

  return {
    tone: content.tone,
    /** The main fact as one sentence, for the subtitles. */
    hook: `${content.lead} ${content.punch}`,
    topic: typesetter.paragraph(topic, { ...STYLE.tip, size: 50 }, topicBox),
    lead: typesetter.paragraph(
      content.lead,
      { ...STYLE.title, size: 108 },
      sliceRows(factBox, 0, 0.37),
      'end',
    ),
    punch: typesetter.paragraph(punch, { ...STYLE.title, size: 184 }, sliceRows(factBox, 0.37, 1), 'start'),
    bars,
    picture: content.picture && [...layOutHeadings(content, headingsBox, kit), ...content.picture],
    logo,
  };
}

export function Cover({ scene }: { scene: CoverScene }) {
  const theme = useTheme();
  return (
    <g data-part="cover">
      <Texts labels={scene.topic} color={theme.accent} />
      <Logo place={scene.logo} />
      <Texts labels={scene.lead} />
      <Texts labels={scene.punch} color={theme[TONE_COLOR[scene.tone]]} />
      {scene.picture && <Drawing marks={scene.picture} />}
      <Lanes lanes={scene.bars.map((bar) => bar.lane)} />
      {scene.bars.map(({ name, figure, lane }) => (
        <g key={name.y}>
          <Text label={name} />
          <Text label={figure} color={theme[lane.color]} />
        </g>
      ))}
    </g>
  );
}
