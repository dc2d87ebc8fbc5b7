import { bottomOf, LEFT, middleOf } from '../../../storyboard/layout';
import type { Card, ChecklistScene } from './scene';
import { type Comparison, EVIDENCE, type Spread } from './evidence';
import type { Pose } from '../../../storyboard/schedule';
import { easeOut, mix } from '../../../drawing/motion';
import { Badge } from '../../../drawing/Badge';
import { Fade } from '../../../drawing/Fade';
import { Bar, Panel, Stroke } from '../../../drawing/shapes';
import { CodeText, Text } from '../../../drawing/Text';
import { COLOR } from '../../../drawing/theme';

function Tip({ card, shown }: { card: Card; shown: number }) {
  return (
    <Fade shown={shown} dy={-36}>
      <Panel band={card.band} />
      <Badge tone="right" x={LEFT + 58} y={middleOf(card.band)} size={62} shown={shown} />
      <Text label={card.heading} />
      {card.lines.map((line) =>
        line.role === 'code' ? (
          <CodeText key={line.y} label={line} />
        ) : (
          <Text key={line.y} label={line} color={COLOR.accent} />
        ),
      )}
    </Fade>
  );
}

function Compared({
  row,
  color,
  grown,
  measures,
}: {
  row: Comparison;
  color: string;
  grown: number;
  measures: string;
}) {
  return (
    <>
      <Text label={row.name} color={COLOR.accent} />
      <Text label={row.time} />
      <Bar
        left={EVIDENCE.left}
        right={EVIDENCE.left + row.bar.width * grown}
        band={row.bar}
        color={color}
        measures={measures}
      />
    </>
  );
}

function Samples({ spread, grown }: { spread: Spread; grown: number }) {
  const { band, left, right, medianX, dots } = spread;
  const base = dots.length > 0 ? bottomOf(band) + 6 : middleOf(band);
  const reach = dots.length > 0 ? 5 : 18;
  return (
    <g data-part="samples">
      <Stroke
        d={`M${left} ${base - reach}v${2 * reach}m0 ${-reach}H${right}m0 ${-reach}v${2 * reach}`}
        color={dots.length > 0 ? COLOR.rule : COLOR.gpu}
        width={dots.length > 0 ? 2 : 6}
      />
      <Stroke d={`M${medianX} ${band.top - 6}V${bottomOf(band) + 8}`} color={COLOR.timer} />
      {dots.map(({ x, y }, index) => (
        <circle
          key={index}
          cx={mix(medianX, x, grown)}
          cy={y}
          r={dots.length > 30 ? 5 : 8}
          fill={COLOR.gpu}
          fillOpacity={0.8}
        />
      ))}
      {dots.length > 30 && (
        <Stroke d={`M${medianX} ${band.top - 6}V${bottomOf(band) + 8}`} color={COLOR.timer} />
      )}
      <Text label={spread.medianLabel} color={COLOR.timer} />
      {spread.rangeLabels.map((label) => (
        <Text key={label.align} label={label} color={COLOR.accent} />
      ))}
    </g>
  );
}

/** Act 4: the tips, with the measurement's evidence beside them. */
export function Checklist({ scene, cues }: { scene: ChecklistScene; cues: Pose['checklist'] }) {
  const shown = [cues.card1, cues.card2, cues.card3, cues.card4];
  const grown = easeOut(cues.evidence);
  return (
    <>
      {scene.cards.map((card, index) => (
        <Tip key={index} card={card} shown={shown[index] ?? 1} />
      ))}
      <Fade shown={cues.evidence}>
        {scene.warmUp && (
          <>
            <Compared row={scene.warmUp[0]} color={COLOR.accent} grown={grown} measures="first-call" />
            <Compared row={scene.warmUp[1]} color={COLOR.gpu} grown={grown} measures="median" />
          </>
        )}
        <Samples spread={scene.spread} grown={grown} />
      </Fade>
    </>
  );
}
