// The rules of the picture, from docs/video.md. Their numbers are written out here on purpose.
import type { Sight } from './look';

const LEAST_SIZE = { title: 56, sentence: 40, code: 32, label: 30, note: 26 };
const MARGIN = 54;
const LANE = [0x16, 0x21, 0x3e];
const HAIRLINE = 4;
const MS_PER_UNIT = { мкс: 0.001, µs: 0.001, мс: 1, ms: 1, с: 1000, s: 1000 };
const TIME = /(\d[\d,.\u00a0]*)\u00a0(мкс|µs|мс|ms|с|s)(?!\p{L})/gu;

function luminance(rgb: number[]) {
  const [r, g, b] = rgb.map((it) => (it <= 10 ? it / 255 / 12.92 : ((it / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

function contrast(a: number[], b: number[]) {
  const [dark, light] = [luminance(a), luminance(b)].sort((x, y) => x - y);
  return (light + 0.05) / (dark + 0.05);
}

/** Every time in a text, in milliseconds. */
export function timesIn(text: string, locale: string) {
  return [...text.matchAll(TIME)].map(([, digits, unit]) => {
    const plain =
      locale === 'ru' ? digits.replace(/\u00a0/g, '').replace(',', '.') : digits.replace(/,/g, '');
    return {
      ms: Number(plain) * MS_PER_UNIT[unit],
      digits: plain.replace('.', '').replace(/^0+|0+$/g, '').length,
    };
  });
}

function overlap(a, b) {
  return (
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1
  );
}

export function marginFaults({ texts }: Sight) {
  return texts
    .filter(({ box }) => Math.min(box.left, box.top, 1080 - box.right, 1080 - box.bottom) < MARGIN - 1)
    .map(({ text }) => `margin: ${text}`);
}

export function textFaults(sight: Sight, locale: string) {
  const faults = marginFaults(sight);
  for (const [index, it] of sight.texts.entries()) {
    const fault = (rule: string) => faults.push(`${rule}: ${it.text}`);
    const { low, high } = it.backdrop;

    if (!(it.size >= LEAST_SIZE[it.role] - 0.01)) fault('size');
    if (!sight.fontsLoaded.includes(it.font)) fault('font');
    if (it.opacity < 1 || it.colors.some((color) => contrast(color, low) < 4.5)) fault('contrast');
    // Text that leaves its box, or that a line crosses, has more than one colour behind it.
    if (high.some((channel, at) => channel - low[at] > 12)) fault('box');
    if (it.covered) fault('hidden');
    if (sight.texts.slice(index + 1).some((other) => overlap(it.box, other.box))) fault('overlap');
    if (/NaN|Infinity|∞|undefined|null|\de[+-]\d/.test(it.text)) fault('nonsense');
    if (timesIn(it.text, locale).some(({ digits }) => digits > 3)) fault('digits');
  }
  return faults;
}

/** `ends` gives the time at which each kind of bar must end. The scale is read off the tick labels. */
export function barFaults({ texts, bars }: Sight, ends: Record<string, number>, locale: string) {
  const [zero, ...ticks] = texts
    .filter((it) => it.part === 'axis')
    .map(({ text, box }) => ({ x: (box.left + box.right) / 2, ms: timesIn(text, locale)[0]?.ms ?? 0 }))
    .sort((a, b) => a.x - b.x);
  if (ticks.length < 2) return ['scale: fewer than two ticks'];
  const scale = (ticks.at(-1)!.x - zero.x) / ticks.at(-1)!.ms;
  const off = (x: number, ms: number, least = 0) =>
    !(Math.abs(x - zero.x - Math.max(least, ms * scale)) <= 3);
  return [
    ...ticks.filter(({ x, ms }) => off(x, ms)).map(({ ms }) => `scale: the tick at ${ms} ms`),
    ...bars.flatMap(({ measures, left, right, color }) => {
      const runsOffTheEdge = right > 1080 && zero.x + ends[measures] * scale > 1080;
      const wrong = !runsOffTheEdge && off(right, ends[measures], left - zero.x + HAIRLINE);
      return [
        ...(wrong ? [`scale: the ${measures} bar`] : []),
        ...(!runsOffTheEdge && right - left > 2 * HAIRLINE && contrast(color, LANE) < 3
          ? [`contrast: the ${measures} bar`]
          : []),
      ];
    }),
  ];
}

export function readingFaults({ texts }: Sight, seconds: number, roles = ['title', 'sentence']) {
  const length = texts.filter((it) => roles.includes(it.role)).reduce((sum, it) => sum + it.text.length, 0);
  return length > 17 * seconds ? [`reading: ${length} characters in ${seconds} s`] : [];
}
