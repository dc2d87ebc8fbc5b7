import { type Tone, TONE_COLOR } from './captions';
import { type Box, splitIntoGrid, sliceRows, boxWidth } from './geometry';
import type { LayoutKit } from './layout-kit';
import { Lanes } from './lanes';
import { placeLogo } from './picture/picture';
import { Logo } from './picture/picture.view';
import { computeBarLengths, type Reading } from './readings';
import { useTheme } from './theme';
import { STYLE, type TextStyle } from './typography/faces';
import { Text, Texts } from './typography/text';
import { getLabelBox, measureMinWidth } from './typography/typesetter';
import { Drawing, type Mark } from './drawing';

/** What the cover says: the main fact in two lines, over a picture of it, or else two bars. */
export interface CoverContent {
  tone: Tone;
  topic: string;
  /** Stands in where a long name makes the topic too wide. */
  shortTopic?: string;
  lead: string;
  punch: string;
  readings: [Reading, Reading];
  picture?: Mark[];
  /** Which sides of a pair the picture shows: the first, both in one, or one in each half. Their times stand above. */
  shows?: 'first' | 'both' | 'halves';
}

export type CoverScene = ReturnType<typeof layOutCover>;

const FIGURE: TextStyle = { ...STYLE.title, role: 'label', size: 72 };

function headingsOf({ shows, readings }: CoverContent, row: Box, { typesetter, layout }: LayoutKit): Mark[] {
  if (!shows) return [];
  if (shows !== 'halves') {
    const times = readings.map((it) => it.shown).join(' → ');
    const name = typesetter.line(`${readings[0].name}:`, STYLE.label, sliceRows(row, 0.66, 1));
    return [
      { label: typesetter.line(times, FIGURE, sliceRows(row, -0.15, 0.5)), color: 'text' },
      ...(shows === 'first' ? [{ label: name, color: 'faint' } as const] : []),
    ];
  }
  return splitIntoGrid(row, 2, 1, layout.stage.left).flatMap((half, at): Mark[] => {
    const { name, shown, color } = readings[at ? 1 : 0];
    return [
      { label: typesetter.line(name, STYLE.label, sliceRows(half, 0, 0.36)), color: 'text' },
      { label: typesetter.line(shown, FIGURE, sliceRows(half, 0.36, 1)), color },
    ];
  });
}

export function layOutCover(hook: CoverContent, hasLogo: boolean, kit: LayoutKit) {
  const { layout, typesetter } = kit;
  const { cover } = layout;
  const logo = hasLogo ? placeLogo(cover.topic) : undefined;
  const topicBox = { ...cover.topic, right: logo ? logo.left - 24 : cover.topic.right };
  const topic =
    measureMinWidth(hook.topic, STYLE.tip) > boxWidth(topicBox)
      ? (hook.shortTopic ?? hook.topic)
      : hook.topic;
  const shares = computeBarLengths(hook.readings);
  const cells = splitIntoGrid(cover.bars, 1, 2, 46);

  const bars = (hook.picture ? [] : hook.readings).map(({ name, shown, color }, index) => {
    const cell = cells[index] ?? cover.bars;
    const caption = sliceRows(cell, 0, 0.46);
    // A long name takes room from the figure, up to a point.
    const nameWidth = Math.min(measureMinWidth(name, STYLE.figure) + 25, boxWidth(caption) * 0.74);
    const figure = typesetter.figure(shown, FIGURE, caption, nameWidth);
    const beside = { ...sliceRows(caption, 0.16, 1), right: getLabelBox(figure).left - 24 };
    return {
      lane: { track: sliceRows(cell, 0.48, 1), color, names: [], filled: shares[index] },
      name: typesetter.line(name, { ...STYLE.figure, size: 46 }, beside),
      figure,
    };
  });

  const lines = sliceRows(cover.hook, 0, hook.shows ? 0.7 : 1);
  const row = { ...cover.bars, top: lines.bottom + 26, bottom: cover.bars.top - 6 };

  return {
    tone: hook.tone,
    hook: `${hook.lead} ${hook.punch}`,
    topic: typesetter.paragraph(topic, { ...STYLE.tip, size: 50 }, topicBox),
    lead: typesetter.paragraph(hook.lead, { ...STYLE.title, size: 108 }, sliceRows(lines, 0, 0.37), 'end'),
    punch: typesetter.paragraph(
      // A share stays on one line with what it is a share of.
      hook.punch.replace(/(?<=%) (?=\S+$)/, '\u00a0'),
      { ...STYLE.title, size: 184 },
      sliceRows(lines, 0.37, 1),
      'start',
    ),
    // The two bars turn into the first act's lanes.
    bars,
    picture: hook.picture && [...headingsOf(hook, row, kit), ...hook.picture],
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
