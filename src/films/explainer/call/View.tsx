import { barBand, bottomOf, DIAGRAM_LANES, middleOf } from '../../../storyboard/layout';
import type { Command, LaunchScene } from './scene';
import type { Pose } from '../../../storyboard/schedule';
import { easeInOut, mix, part } from '../../../drawing/motion';
import { Bar, Outline, Pending, Playhead, Stroke } from '../../../drawing/shapes';
import { Text } from '../../../drawing/Text';
import { COLOR, tint } from '../../../drawing/theme';

const CPU = barBand(DIAGRAM_LANES.cpu);
const GPU = barBand(DIAGRAM_LANES.gpu);
const TOKEN = 84;
const GAP = 3;

type Point = readonly [x: number, y: number];

/** An S-curve that leaves and arrives going down. */
function pointOn([x0, y0]: Point, [x1, y1]: Point, progress: number): Point {
  const across = progress * progress * (3 - 2 * progress);
  const down = progress * (1.5 - 1.5 * progress + progress * progress);
  return [mix(x0, x1, across), mix(y0, y1, down)];
}

function Arrow({ from, to, drawn }: { from: Point; to: Point; drawn: number }) {
  if (drawn <= 0) return null;
  const bend = (from[1] + to[1] - 10) / 2;
  return (
    <g>
      <Stroke
        d={`M${from[0]} ${from[1]}C${from[0]} ${bend} ${to[0]} ${bend - 8} ${to[0]} ${to[1] - 12}`}
        color={COLOR.queue}
        pathLength={1}
        strokeDasharray={`${drawn} 2`}
      />
      {drawn >= 1 && <path d={`M${to[0] - 10} ${to[1] - 15}h20l-10 15z`} fill={COLOR.queue} />}
    </g>
  );
}

interface CommandProps {
  command: Command;
  scene: LaunchScene;
  cues: Pose['launch'];
}

const callX = ({ call }: Command) => (call.left + call.right) / 2;
const entryX = ({ kernel }: Command) => kernel.left + TOKEN / 2;

/** A command's launch, its place in the queue and its run: faint until their time comes. */
function Path({ command, scene, cues }: CommandProps) {
  const { number, call, kernel, slotX, digit, kernelLabel } = command;
  const [called, ran] = [cues[`call${number}`], cues[`kernel${number}`]];
  const [left, right] = [kernel.left + GAP, kernel.right - GAP];
  const slotY = middleOf(scene.queue);
  const labelCovered = mix(left, right, ran) >= kernelLabel.x + kernelLabel.width / 2;
  return (
    <g>
      <Pending {...call} band={CPU} color={COLOR.cpu} />
      {called > 0 && (
        <Bar {...call} right={mix(call.left, call.right, called)} band={CPU} color={COLOR.cpu} />
      )}
      <Text
        label={{ ...digit, x: callX(command), y: middleOf(CPU) }}
        color={called > 0.5 ? COLOR.ink : COLOR.cpu}
      />

      <Pending left={left} right={right} band={GPU} color={COLOR.gpu} />
      {!labelCovered && <Text label={kernelLabel} color={COLOR.gpu} />}
      {ran > 0 && (
        <>
          <Bar left={left} right={mix(left, right, ran)} band={GPU} color={COLOR.gpu} />
          <clipPath id={`ran-${number}`}>
            <rect x={left} y={GPU.top} width={(right - left) * ran} height={GPU.height} />
          </clipPath>
          <g clipPath={`url(#ran-${number})`}>
            <Text label={kernelLabel} color={COLOR.ink} />
          </g>
        </>
      )}

      <rect
        x={slotX - TOKEN / 2}
        y={slotY - TOKEN / 2}
        width={TOKEN}
        height={TOKEN}
        rx={14}
        fill={tint(COLOR.queue, 0.2)}
      />
      <Arrow
        from={[callX(command), bottomOf(CPU) + 8]}
        to={[slotX, scene.queue.top - 4]}
        drawn={part(cues[`enqueue${number}`], 0.25, 0.75)}
      />
      <Arrow
        from={[slotX, bottomOf(scene.queue) + 4]}
        to={[entryX(command), GPU.top - 2]}
        drawn={part(cues[`dequeue${number}`], 0.25, 0.75)}
      />
    </g>
  );
}

function Token({ command, scene, cues }: CommandProps) {
  const [enqueued, dequeued] = [cues[`enqueue${command.number}`], cues[`dequeue${command.number}`]];
  if (enqueued <= 0 || dequeued >= 1) return null;
  const slot: Point = [command.slotX, middleOf(scene.queue)];
  const [x, y] =
    dequeued > 0
      ? pointOn(slot, [entryX(command), middleOf(GPU)], easeInOut(dequeued))
      : pointOn([callX(command), middleOf(CPU)], slot, easeInOut(enqueued));
  return (
    <g transform={`translate(${x} ${y})`}>
      <rect x={-TOKEN / 2} y={-TOKEN / 2} width={TOKEN} height={TOKEN} rx={14} fill={COLOR.queue} />
      <Text label={command.digit} color={COLOR.ink} />
    </g>
  );
}

/** Act 1: three launches pass through the queue while the CPU is already free. */
export function Launch({ scene, cues }: Omit<CommandProps, 'command'>) {
  const { queue, free, labels, play, commands } = scene;
  const freeRight = mix(free.left, free.right, cues.free);
  return (
    <>
      {cues.free > 0 && (
        <Outline left={free.left} right={freeRight} band={CPU} color={COLOR.cpu} filled={0.06} />
      )}
      <Text label={labels.launches} color={COLOR.cpu} opacity={1 - part(cues.call3, 0.6, 1)} />
      <Text label={labels.free} color={COLOR.cpu} opacity={part(cues.free, 0, 0.08)} />
      <Playhead
        x={mix(play.left, play.right, cues.play)}
        from={DIAGRAM_LANES.cpu}
        to={DIAGRAM_LANES.gpu}
        opacity={1 - part(cues.play, 0.96, 1)}
      />
      <rect
        x={queue.left}
        y={queue.top}
        width={queue.right - queue.left}
        height={queue.height}
        rx={24}
        fill={tint(COLOR.queue, 0.06)}
        stroke={COLOR.queue}
        strokeWidth={3}
      />
      <Text label={labels.queue} color={COLOR.queue} />
      <Text label={labels.notToScale} color={COLOR.faint} />
      {commands.map((command) => (
        <Path key={command.number} command={command} scene={scene} cues={cues} />
      ))}
      {commands.map((command) => (
        <Token key={command.number} command={command} scene={scene} cues={cues} />
      ))}
    </>
  );
}
