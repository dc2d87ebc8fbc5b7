import { type Badge as BadgeScene, type Tone, TONE_COLOR } from './captions';
import { inkOn } from './colors';
import { overshoot } from './motion';
import { Stroke } from './shapes.view';
import { useTheme } from './colors.view';

const MARKS: Record<Tone, string> = {
  info: 'M-18 0H17M3 -15L18 0L3 15',
  neutral: 'M-16 0h0.1M0 0h0.1M16 0h0.1',
  wrong: 'M-14 -14L14 14M14 -14L-14 14',
  right: 'M-17 1L-5 13L17 -12',
  caution: 'M0 -12V6M0 21v0.1',
};

/** Tells the tones apart by shape, for viewers who cannot by colour. */
export function Badge({ scene: { tone, x, y, size }, shown }: { scene: BadgeScene; shown: number }) {
  const color = useTheme()[TONE_COLOR[tone]];
  return (
    <g data-mark={tone} transform={`translate(${x} ${y}) scale(${(size / 80) * overshoot(shown)})`}>
      {tone === 'caution' ? (
        <Stroke d="M0 -33L36 30H-36Z" color={color} fill={color} width={10} />
      ) : (
        <circle r={40} fill={color} />
      )}
      <Stroke d={MARKS[tone]} color={inkOn(color)} width={9} />
    </g>
  );
}
