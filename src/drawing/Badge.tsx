import type { Tone } from '../films/explainer/script';
import { overshoot } from './motion';
import { COLOR, TONE_COLOR } from './theme';
import { Stroke } from './shapes';

const MARKS: Record<Tone, string> = {
  info: 'M-18 0H17M3 -15L18 0L3 15',
  wrong: 'M-14 -14L14 14M14 -14L-14 14',
  right: 'M-17 1L-5 13L17 -12',
  caution: 'M0 -12V6M0 21v0.1',
};

/** Tells the tones apart by shape, for viewers who cannot by colour. */
export function Badge({
  tone,
  x,
  y,
  size,
  shown,
}: {
  tone: Tone;
  x: number;
  y: number;
  size: number;
  shown: number;
}) {
  const color = TONE_COLOR[tone];
  return (
    <g data-mark={tone} transform={`translate(${x} ${y}) scale(${(size / 80) * overshoot(shown)})`}>
      {tone === 'caution' ? (
        <Stroke d="M0 -33L36 30H-36Z" color={color} fill={color} width={10} />
      ) : (
        <circle r={40} fill={color} />
      )}
      <Stroke d={MARKS[tone]} color={COLOR.ink} width={9} />
    </g>
  );
}
