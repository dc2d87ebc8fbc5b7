// The rules of the picture, from docs/video.md. Their numbers are written out here on purpose.
import type { Sight } from './look';

const LEAST_SIZE = { title: 56, sentence: 40, code: 32, label: 30, note: 26 };
const MARGINS = { top: 54, right: 54, bottom: 54, left: 54 };
/** Clear of the controls of Shorts and Stories. */
const VERTICAL_MARGINS = { top: 220, right: 120, bottom: 380, left: 54 };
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

export function marginFaults({ texts, frame: { width, height } }: Sight) {
  const { top, right, bottom, left } = height > width ? VERTICAL_MARGINS : MARGINS;
  return texts
    .filter(
      ({ box }) =>
        Math.min(box.left - left, box.top - top, width - right - box.right, height - bottom - box.bottom) <
        -1,
    )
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
    const others = [...sight.texts.slice(index + 1).map((other) => other.box), ...sight.logos];
    if (others.some((box) => overlap(it.box, box))) fault('overlap');
    if (/NaN(?! .* inf)|Infinity|∞|undefined|null|\de[+-]\d/.test(it.text)) fault('nonsense');
    if (timesIn(it.text, locale).some(({ digits }) => digits > 3)) fault('digits');
  }
  return faults;
}

export interface Clocks {
  submit: number;
  event: number;
  wall: number;
  whole: number;
}

/** The scale is read off the tick labels of `axis`: act 3 keeps that of act 2. */
export function barFaults({ bars, markers, frame }: Sight, axis: Sight, clocks: Clocks, locale: string) {
  const [zero, ...ticks] = axis.texts
    .filter((it) => it.part === 'axis')
    .map(({ text, box }) => ({ x: (box.left + box.right) / 2, ms: timesIn(text, locale)[0]?.ms ?? 0 }))
    .sort((a, b) => a.x - b.x);
  if (ticks.length < 2) return ['scale: fewer than two ticks'];
  const xOf = (ms: number) => zero.x + (ms * (ticks.at(-1)!.x - zero.x)) / ticks.at(-1)!.ms;
  const faults = ticks
    .filter(({ x, ms }) => !(Math.abs(x - xOf(ms)) <= 3))
    .map(({ ms }) => `scale: the tick at ${ms} ms`);

  // A hairline may end up to its own width late.
  function expectEnd(name: string, pattern: RegExp, ms: number, mayEndEarly = false) {
    const last = bars.filter((it) => pattern.test(it.measures)).sort((a, b) => b.right - a.right)[0];
    if (!last || (last.right > frame.width && xOf(ms) > frame.width)) return;
    const late = last.right - xOf(ms) - (last.right - last.left <= HAIRLINE + 0.01 ? HAIRLINE : 0);
    if (!(late <= 3 && (mayEndEarly || last.right >= xOf(ms) - 3))) faults.push(`scale: ${name}`);
  }
  expectEnd('the call', /^(cpu|timer wait)/, clocks.submit);
  expectEnd('the wait', /synchronize/, clocks.wall);
  expectEnd('the event time', /window/, clocks.event);
  expectEnd('the work', /unseen/, clocks.whole);
  expectEnd('the recorded work', /kernel|copy/, clocks.whole, true);
  if (markers.end && Math.abs(markers.end - 4 - xOf(clocks.whole)) > 3) faults.push('scale: the end event');

  const isFaint = ({ left, right, color, backdrop }) =>
    right <= frame.width && right - left > 2 * HAIRLINE && contrast(color, backdrop) < 3;
  return [...faults, ...bars.filter(isFaint).map(({ measures }) => `contrast: the ${measures} bar`)];
}

/** The time in the heading of each side of a comparison. */
const headingsOf = ({ texts }: Sight, locale: string) =>
  ['0', '1'].map(
    (side) => texts.filter((it) => it.side === side).flatMap((it) => timesIn(it.text, locale))[0].ms,
  );

/** The two calls end where their times say, on one scale. A call's last work may end a little before its clock. */
export function raceFaults(sight: Sight, locale: string) {
  const zero = Math.min(...sight.bars.map((it) => it.left));
  const scales = headingsOf(sight, locale).map((ms, side) => {
    const end = Math.max(...sight.bars.filter((it) => it.side === String(side)).map((it) => it.right));
    return [(end - zero - HAIRLINE) / ms, (end - zero + HAIRLINE) / (ms * 0.97)];
  });
  const [[low, high], [otherLow, otherHigh]] = scales;
  return low <= otherHigh && otherLow <= high ? [] : ['scale: the two calls'];
}

/** Bars in rows are as long as their figures say: a time, or a speed-up over the first row. */
export function rowFaults({ rows }: Sight, locale: string) {
  const timed = rows.flatMap(({ figure, width }) => timesIn(figure, locale).map(({ ms }) => ({ ms, width })));
  const longest = timed.toSorted((a, b) => b.width - a.width)[0];
  return rows.flatMap(({ figure, width }) => {
    const speedup = /быстрее в ([\d,]+)|([\d.]+)× faster/.exec(figure)?.slice(1).join('').replace(',', '.');
    const [time] = timesIn(figure, locale);
    const due = speedup
      ? rows[0].width / Number(speedup)
      : time
        ? (longest.width * time.ms) / longest.ms
        : width;
    // A speed-up has two digits.
    return Math.abs(width - due) <= HAIRLINE + due * (speedup ? 0.04 : 0.01)
      ? []
      : [`scale: the bar of ${figure}`];
  });
}

/** Shares add up to 100%, and their bars are as long as they say. A whole percent is off by one at most. */
export function shareFaults({ rows }: Sight) {
  const percents = rows.map(({ figure }) =>
    figure.includes('<1%') ? 0 : Number(/(\d+)%$/.exec(figure)?.[1]),
  );
  const perPercent = rows.reduce((sum, it) => sum + it.width, 0) / 100;
  const areTrue = rows.every(
    ({ width }, at) => Math.abs(width - percents[at] * perPercent) <= perPercent + HAIRLINE,
  );
  return areTrue && percents.reduce((a, b) => a + b) === 100 ? [] : ['scale: the shares'];
}

export function medianFaults(sight: Sight, locale: string) {
  const ticks = sight.texts
    .filter((it) => it.part === 'axis')
    .map(({ text, box }) => ({ x: (box.left + box.right) / 2, ms: timesIn(text, locale)[0]?.ms ?? 0 }));
  const [first, last] = [ticks[0], ticks.at(-1)!];
  const msAt = (x: number) => first.ms + ((x - first.x) * (last.ms - first.ms)) / (last.x - first.x);
  // A heading has three digits, and a line is a few pixels wide.
  const isOff = (ms: number, side: number) =>
    !(Math.abs(msAt(sight.medians[side]) - ms) <= ms * 0.005 + (msAt(3) - msAt(0)));
  return headingsOf(sight, locale).some(isOff) ? ['scale: a median'] : [];
}

export function readingFaults({ texts }: Sight, seconds: number) {
  const read = texts.filter((it) => ['title', 'sentence'].includes(it.role));
  const length = read.reduce((sum, it) => sum + it.text.length, 0);
  return length > 17 * seconds ? [`reading: ${length} characters in ${seconds} s`] : [];
}
