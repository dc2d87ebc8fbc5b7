import { inkOn, tint } from '../colors';
import type { Box } from '../geometry';
import type { Fan as FanScene } from './fan';
import { heightAt, pathOf, type Thread } from './thread';
import { Bars, passed } from './plot.view';
import { Strips, Stroke } from '../shapes.view';
import { Text } from '../typography/text.view';
import { useTheme } from '../colors.view';

/** From the CPU's colour to the GPU's: a launch becomes work. Drawn as far as `nowX`. */
export function Threads({ threads, nowX = Infinity }: { threads: Thread[]; nowX?: number }) {
  const { cpu, accent, gpu } = useTheme();
  const [first] = threads;
  if (!first) return null;
  const [top, bottom] = [first.fromY, Math.max(...threads.map((it) => it.toY))];
  const id = `threads-${Math.round(top)}`;
  const isCut = threads.some((it) => it.toX > nowX);
  return (
    <g data-part="threads" clipPath={isCut ? `url(#${id}-past)` : undefined}>
      <linearGradient id={id} gradientUnits="userSpaceOnUse" x1={0} x2={0} y1={top} y2={bottom}>
        <stop offset={0.08} stopColor={cpu} />
        <stop offset={0.5} stopColor={accent} />
        <stop offset={0.92} stopColor={gpu} />
      </linearGradient>
      {isCut && (
        <clipPath id={`${id}-past`}>
          <rect y={top} width={Math.max(0, nowX)} height={bottom - top} />
        </clipPath>
      )}
      {threads.map((thread, index) => (
        <Stroke
          key={index}
          d={pathOf(thread)}
          color={`url(#${id})`}
          width={threads.length > 24 ? 2.5 : 4}
          strokeLinecap="butt"
        />
      ))}
    </g>
  );
}

/** A call, played as far as `nowX`. The beads on the playhead are the work that is queued at that moment. */
export function Fan({ scene, nowX }: { scene: FanScene; nowX: number }) {
  const theme = useTheme();
  const past = (boxes: Box[]) => boxes.filter((box) => box.left <= nowX);
  return (
    <>
      <Threads threads={scene.threads} nowX={nowX} />
      <Bars bars={scene.bars} nowX={nowX} />
      <Strips boxes={past(scene.ticks)} color={theme.cpu} />
      <Strips boxes={past(scene.seams)} color={tint(theme.gpu, 0.45, theme.panel)} />
      {scene.names.map((label) => (
        <Text
          key={`${label.x} ${label.y}`}
          label={label}
          color={inkOn(theme.gpu)}
          opacity={passed(label, nowX)}
        />
      ))}
      {scene.notes.map(({ label, color }) => (
        <Text key={label.text} label={label} color={theme[color]} opacity={passed(label, nowX)} />
      ))}
    </>
  );
}

export function Beads({ threads, nowX }: { threads: Thread[]; nowX: number }) {
  const { queue } = useTheme();
  return threads
    .filter(({ fromX, toX }) => fromX < nowX && nowX < toX)
    .map((thread, index) => <circle key={index} cx={nowX} cy={heightAt(thread, nowX)} r={8} fill={queue} />);
}
