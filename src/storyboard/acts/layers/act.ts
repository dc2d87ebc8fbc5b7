import { max, sum } from 'd3-array';
import { stagger, type Mark, type CueRange } from '../../../parts/drawing';
import { type Box, splitIntoGrid, boxHeight, inset, lerp, boxWidth } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import { measureMinWidth } from '../../../parts/typography/typesetter';
import { defineAct } from '../../act';
import { layOutIllustration, IllustrationView, type Illustration } from '../../scenes/illustration';
import type { Story } from '../../../story/story';
import { type ModelPart, listModelParts } from './model-parts';

const CUES = {
  build: [0.6, 1.3],
  copy: [1.5, 2.1],
  stretch: [2.3, 3.6],
  read: [3.6, 3.9],
  verdict: [3.9, 4.25],
} as const;

const [MOST_LAYERS, MOST_ON_COVER] = [5, 3];
const [GAP, PADDING, LEAST_HEIGHT] = [10, 20, 4];
/** A thinner block has its percent beside it, and keeps this much room for it. */
const FIGURE = { width: 100, height: 38 };

function ribbonOf(from: Box, to: Box): string {
  const [left, right] = [from.right - GAP, to.left + GAP];
  const bend = lerp(left, right, 0.5);
  const upper = `M${left} ${from.top}C${bend} ${from.top} ${bend} ${to.top} ${right} ${to.top}`;
  return `${upper}V${to.bottom}C${bend} ${to.bottom} ${bend} ${from.bottom} ${left} ${from.bottom}z`;
}

/** Each part's block, as tall as its share, in a slot that is tall enough for its percent. */
function stretched(parts: ModelPart[], column: Box) {
  const room = boxHeight(column) - GAP * (parts.length - 1);
  const slotOf = (it: ModelPart, whole: number) => Math.max(FIGURE.height, it.share * whole);
  let whole = room;
  while (sum(parts, (it) => slotOf(it, whole)) > room) whole--;
  return parts.map((part, at) => {
    const top = column.top + sum(parts.slice(0, at), (it) => slotOf(it, whole) + GAP);
    const slot = { ...column, top, bottom: top + slotOf(part, whole) };
    const spare = boxHeight(slot) - Math.max(LEAST_HEIGHT, part.share * whole);
    const isThin = part.share * whole < FIGURE.height;
    const block = { ...inset(slot, 0, spare / 2), right: slot.right - (isThin ? FIGURE.width : 0) };
    return { part, block, isThin, figure: isThin ? { ...slot, left: block.right } : slot };
  });
}

/** The diagram stands on the left. Its copy slides to the right, and stretches there. */
function diagramOf(parts: ModelPart[], area: Box, nameSize: number, { typesetter }: LayoutKit) {
  const longest = max(parts, (it) => measureMinWidth(it.name, STYLE.label)) ?? 0;
  const width = Math.min(boxWidth(area) * 0.6, Math.max(boxWidth(area) * 0.38, longest + 2 * PADDING + 1));
  const left = { ...area, right: area.left + width };
  const right = { ...area, left: lerp(left.right, area.right, 0.42) };
  const cells = splitIntoGrid(left, 1, parts.length, GAP);
  const marks = stretched(parts, right).flatMap(({ part, block, isThin, figure }, at): Mark[] => {
    const [cell = left, isTop, isRest] = [cells[at], part.rank === 0, part.rank === undefined];
    const copy = { ...cell, left: right.left, right: right.right };
    const [enters, stretch]: [CueRange, CueRange] = [stagger('build', at, parts.length, 0.4), ['stretch']];
    const name = typesetter.line(
      part.name,
      { ...STYLE.label, size: nameSize },
      inset(cell, PADDING, 0),
      'middle',
    );
    const style = isTop ? { ...STYLE.headline, role: 'label' as const, size: 96 } : STYLE.figure;
    const shown = typesetter.line(part.shown, style, inset(figure, isTop ? PADDING : 0, 0), 'middle');
    const color = isTop ? 'timer' : isRest ? 'faint' : 'accent';
    const moves: [CueRange, Box][] = [
      [['copy'], copy],
      [stretch, block],
    ];
    const plain = { color: isRest ? 'faint' : 'accent', strength: isRest ? 0.45 : 1 } as const;
    const ribbon = { d: ribbonOf(cell, block), from: [stretch, ribbonOf(cell, copy)] as [CueRange, string] };
    const lit: Mark[] = [
      { color, box: cell, enters: ['stretch', 0.5] },
      { color, label: name, isOnIt: true, enters: ['stretch', 0.5] },
    ];
    return [
      { ...ribbon, color: plain.color, fill: isRest ? 0.07 : 0.12, enters: ['copy', 0.6] },
      ...(isTop ? [{ ...ribbon, color, fill: 0.3, enters: ['stretch', 0.5] } satisfies Mark] : []),
      { ...plain, box: cell, moves, enters: ['copy', 0, 0.1] },
      ...(isTop ? [{ color, box: cell, moves, enters: ['stretch', 0.5] } satisfies Mark] : []),
      { color: 'edge', box: cell, enters },
      { color: 'text', label: name, enters, leaves: isTop ? ['stretch', 0.5] : undefined },
      ...(isTop ? lit : []),
      { color: isRest ? 'text' : color, label: shown, isOnIt: !isThin && !isRest, enters: ['read'] },
    ];
  });
  return { marks, left, right };
}

function layersLessonOf({ profile }: Story, kit: LayoutKit): Illustration | undefined {
  const { layout, words, typesetter } = kit;
  const parts = listModelParts(profile?.layers ?? [], MOST_LAYERS, words);
  const [top, second] = [0, 1].map((rank) => parts.find((it) => it.rank === rank));
  if (!profile || !top || !second) return undefined;

  const { stage } = layout;
  const heading = { top: stage.top - 16, bottom: stage.top + 26 };
  const area = { ...stage, top: heading.bottom + 8, bottom: stage.bottom - 8 };
  const { marks, left, right } = diagramOf(parts, area, 38, kit);
  const headed = (text: string, column: Box, enters: CueRange): Mark => {
    const label = typesetter.line(text, STYLE.plainLabel, { ...column, ...heading }, 'middle');
    return { color: 'faint', label, enters };
  };
  const [topCount, secondCount = 1] = profile.layers.map((it) => it.count);
  const key = topCount === 1 && secondCount > 1 && top.shown !== second.shown ? 'lone' : 'plain';
  return {
    cues: CUES,
    marks: [
      headed(words.layers.labels.inDiagram, left, ['build', 0, 0.4]),
      headed(words.layers.labels.byTime, right, ['copy', 0.5]),
      ...marks,
    ],
    coverMarks: diagramOf(listModelParts(profile.layers, MOST_ON_COVER, words), layout.cover.bars, 46, kit)
      .marks,
    pickTexts: (it) => it.layers[key],
    say: kit.sayWith({
      ...profile.figures,
      top: top.name,
      share: top.shown,
      second: second.name,
      secondShare: second.shown,
    }),
  };
}

/** The model as its diagram, whose equal blocks stretch to their shares of the GPU's time. */
export const layers = defineAct({
  needs: "the times of a model's layers: a measurement of an nn.Module, or a trace with stacks or labels",
  measuredAs: 'timeline',
  select: layersLessonOf,
  layOut: layOutIllustration('The layers'),
  View: IllustrationView,
});
