import { Bars, Pending } from '../../../parts/plot/plot.view';
import { Threads } from '../../../parts/plot/fan.view';
import { easeInOut } from '../../../parts/motion';
import { Rect, Stroke } from '../../../parts/shapes.view';
import { Text } from '../../../parts/typography/text.view';
import { useTheme } from '../../../parts/colors.view';
import { inkOn, legible, tint } from '../../../parts/colors';
import { middleX, middleY, part, widthOf } from '../../../parts/geometry';
import { pathOf, pointOn } from '../../../parts/plot/thread';
import type { Command, Diagram } from './diagram';

/** A command enters the queue as it is launched, and leaves when its turn comes. */
function progressOf({ launch, kernel }: Command, nowX: number) {
  const stride = widthOf(launch.box);
  const [sent, due] = [middleX(launch.box), kernel.box.left - stride / 2];
  return {
    entered: easeInOut(part(nowX, sent, Math.min(sent + 1.4 * stride, due))),
    left: easeInOut(part(nowX, due, due + 1.2 * stride)),
  };
}

export function DiagramView({ scene, nowX, shown }: { scene: Diagram; nowX: number; shown: number }) {
  const theme = useTheme();
  const { queue, tokenRadius, free } = scene;
  const commands = scene.commands.map((it) => ({ ...it, ...progressOf(it, nowX), key: it.digit.text }));
  const launched = commands.filter((it) => it.entered > 0);
  const waiting = launched.filter((it) => it.left < 1);
  const slotY = middleY(queue);
  const faint = (share: number) => tint(theme.queue, share, theme.background);
  return (
    <g opacity={shown}>
      <Rect box={queue} radius={99} fill={faint(0.1)} stroke={faint(0.55)} strokeWidth={2} />
      <Text label={scene.queueLabel} color={legible(theme.queue, faint(0.1))} />
      {waiting.map(({ key, way, entered }) => (
        <g key={key}>
          <Stroke d={pathOf(way[0])} color={theme.queue} pathLength={1} strokeDasharray={`${entered} 2`} />
          {entered >= 1 && <Stroke d={pathOf(way[1])} color={theme.queue} strokeDasharray="1 11" />}
        </g>
      ))}
      <Threads threads={launched.filter((it) => it.left >= 1).flatMap((it) => it.way)} />
      {commands.map(({ key, way, left }) => (
        <circle
          key={key}
          cx={way[0].toX}
          cy={slotY}
          r={tokenRadius - 2}
          fill={theme.background}
          stroke={left < 1 ? faint(0.4) : theme.accent}
          strokeWidth={3}
        />
      ))}
      {launched.map(({ key, kernel }) => (
        <Pending key={key} {...kernel} label={kernel.box.left > scene.restX ? kernel.label : undefined} />
      ))}
      <Bars bars={commands.flatMap((it) => [it.launch, it.kernel])} nowX={nowX} />
      <Text label={free.label} color={theme.cpu} opacity={part(nowX, free.fromX, free.fromX + 40)} />
      {waiting.map(({ key, way, entered, left, digit }) => {
        const { x, y } =
          left > 0 ? pointOn({ ...way[1], fromY: slotY }, left) : pointOn({ ...way[0], toY: slotY }, entered);
        return (
          <g key={key} transform={`translate(${x} ${y})`}>
            <circle r={tokenRadius} fill={theme.queue} />
            <Text label={digit} color={inkOn(theme.queue)} />
          </g>
        );
      })}
    </g>
  );
}
