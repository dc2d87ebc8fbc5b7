// Too many launches: the view zooms in until each stands beside its kernel. Then the kernels slide together.
import { range } from 'd3-array';
import { formatDuration, roundToDigits } from '../../../common/units';
import { stagger, type Mark, type CueRange } from '../../../parts/drawing';
import { type Box, splitIntoGrid, sliceLeft } from '../../../parts/geometry';
import { STYLE } from '../../../parts/typography/faces';
import { formatWholeNumber } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import type { IllustrateCause } from './scene';
import {
  CURE_CUES,
  drawCoverFigure,
  createLaneDrawers,
  splitIntoRows,
  planDropAndSlide,
  placeOnTrack,
  getTrackBox,
  invertEaseInOut,
} from './lane-marks';

const CLOSE_UP = 4;
const BARCODE = 48;
const MOST_IN_RANKS = 80;
const FAULT = { heading: 58, cpu: 92, links: 44, gpu: 92, kernel: 58 };
const CURE = { gap: 22, cure: 58, launch: 52, link: 14, ranks: 92, note: 46 };

export const illustrateLaunches: IllustrateCause = ({ finding, profile, cured }, kit) => {
  if (finding.code !== 'gpu-idle' || !('mean' in finding) || !finding.mean) return undefined;
  const { count, launchMs, kernelMs } = finding.mean;
  // The second half draws a cure, so there must be one: advised, or measured in the other recording.
  if (count < CLOSE_UP || !(finding.cure ?? cured)) return undefined;
  const { layout, typesetter, words } = kit;
  const { labels } = words.why.launch;
  const { lane, heading, within } = createLaneDrawers(kit);
  const short = (ms: number) => formatDuration(roundToDigits(ms, 2), words.notation);
  const call = (time: string) => fillValue(labels.call, time);
  // `step` is one launch and `work` one kernel, as shares of a track's length.
  const step = launchMs / (CLOSE_UP * launchMs + kernelMs);
  const work = (step * kernelMs) / launchMs;
  const launchAt = (row: Box, at: number, zoom = 1) =>
    placeOnTrack(row, at * step * zoom, (at + 1) * step * zoom);
  const kernelAt = (row: Box, at: number, zoom = 1) =>
    placeOnTrack(row, (at + 1) * step * zoom, ((at + 1) * step + work) * zoom);

  const rows = splitIntoRows(layout.stage, { ...FAULT, ...CURE });

  function fault(): Mark[] {
    const bars = Math.min(count, BARCODE);
    const far = 1 / (bars * step + work);
    const zoomed = (place: typeof launchAt, row: Box, color: 'cpu' | 'gpu') =>
      range(bars).map((at): Mark => {
        const [box, to] = [place(row, at, far), place(row, at)];
        const out = invertEaseInOut((row.right - box.right) / (to.right - box.right));
        const leaves: CueRange | undefined =
          at < CLOSE_UP ? undefined : ['zoom', Math.max(0, out - 0.05), out + 0.01];
        return { box, color, moves: [[['zoom'], to]], enters: stagger('run', at, bars, 0.1), leaves };
      });
    const closeUp = range(CLOSE_UP).flatMap((at): Mark[] => {
      const [enters, { left, right }] = [stagger('name', at, CLOSE_UP, 0.4), kernelAt(rows.gpu, at)];
      const idle = {
        ...rows.gpu,
        left: at ? kernelAt(rows.gpu, at - 1).right : getTrackBox(rows.gpu).left,
        right: left,
      };
      const arrow = `M${left - 10} ${rows.links.top}L${(left + Math.min(right, left + 24)) / 2} ${rows.links.bottom - 4}`;
      return [
        { d: arrow, color: 'cpu', enters },
        ...within(launchAt(rows.cpu, at), [short(launchMs), 'cpu'], enters),
        ...(at ? within(idle, [labels.waits, 'timer'], enters, false) : []),
      ];
    });
    const under = { ...rows.kernel, left: kernelAt(rows.gpu, 0).left };
    return [
      ...heading(
        rows.heading,
        [labels.launching, 'cpu'],
        [call(profile.show(profile.breakdown.totalMs)), 'text'],
      ),
      ...lane('CPU', rows.cpu, 'cpu'),
      ...lane('GPU', rows.gpu, 'gpu'),
      ...zoomed(launchAt, rows.cpu, 'cpu'),
      ...zoomed(kernelAt, rows.gpu, 'gpu'),
      ...closeUp,
      {
        label: typesetter.line(fillValue(labels.kernel, short(kernelMs)), STYLE.label, under),
        color: 'gpu',
        enters: ['name', 0, 0.4],
      },
    ];
  }

  /** One launch beside its kernel, to scale, and how many such pairs there are. */
  function cover(): Mark[] {
    const { names, blocks, times } = splitIntoRows(layout.cover.bars, {
      names: 150,
      blocks: 130,
      times: 120,
    });
    const split = sliceLeft(blocks, launchMs / (launchMs + kernelMs)).right;
    const [{ left, right, top }, [first = names, last = names]] = [times, splitIntoGrid(names, 2, 1, 40)];
    const many = `× ${formatWholeNumber(count, words)}`;
    return [
      ...drawCoverFigure(
        { name: labels.oneLaunch, time: short(launchMs), color: 'cpu' },
        first,
        'start',
        kit,
      ),
      ...drawCoverFigure({ name: labels.oneKernel, time: short(kernelMs), color: 'gpu' }, last, 'end', kit),
      { box: { ...blocks, right: split - 8 }, color: 'cpu' },
      { box: { ...blocks, left: Math.min(split, right - 5) }, color: 'gpu' },
      { d: `M${left + 3} ${top + 14}v18H${split - 11}v-18`, color: 'faint', width: 5 },
      {
        label: typesetter.line(many, STYLE.headline, { ...times, top: top + 40, right: split }, 'middle'),
        color: 'text',
      },
    ];
  }

  const isFused = finding.reason === 'optimizer';
  const curedMs = cured?.breakdown.totalMs ?? finding.cure?.restMs;
  const pitch = Math.max(curedMs ? (step * curedMs) / count / launchMs : work, 1 / MOST_IN_RANKS);
  const inRanks = Math.min(count, Math.ceil((1 - step) / pitch - 0.1));
  const ranks = range(inRanks).map((at): Mark => {
    const from = step + at * pitch;
    const place = placeOnTrack(rows.ranks, from, Math.min(1, from + Math.min(work, pitch)));
    // A fused update is one long kernel, so its pieces leave no seams.
    const to = isFused && !cured ? { ...place, right: Math.min(rows.ranks.right, place.right + 5) } : place;
    const original = at < CLOSE_UP ? kernelAt(rows.gpu, at) : undefined;
    return {
      ...planDropAndSlide(original, kernelAt(rows.ranks, at), to, rows.ranks.right),
      color: 'gpu',
      radius: isFused ? 0 : 6,
    };
  });
  // A file with no timeline counts its kernels as launches, so launches are drawn only if their number fell.
  const launches = !cured ? 1 : cured.call.launches < count ? cured.call.launches : 0;
  const apart = Math.max(step, (pitch * count) / launches);
  const fewer = range(launches && Math.ceil((1 - step) / apart)).map((at) =>
    launchAt(rows.launch, (at * apart) / step),
  );
  const measured = launches ? fillValue(labels.fewer, formatWholeNumber(launches, words)) : labels.cured;
  const cure = cured ? measured : labels[isFused ? 'fused' : 'graph'];
  const after = curedMs ? call((cured ? '' : '≈') + profile.show(curedMs)) : labels.estimate;
  const enters: CueRange = ['drop'];
  const note = labels[profile.isTrace ? 'traceNote' : 'note'];
  return {
    cues: { run: [0.6, 1], zoom: [1.2, 2.2], name: [2.2, 2.5], ...CURE_CUES },
    marks: [
      ...fault(),
      ...(launches ? lane('CPU', rows.launch, 'cpu', enters) : []),
      ...lane('GPU', rows.ranks, 'gpu', enters),
      ...fewer.map((box): Mark => ({ box, color: 'cpu', enters })),
      ...ranks,
      ...heading(rows.cure, [cure, 'event'], [after, 'event'], ['slide', 0, 0.3]),
      { label: typesetter.line(note, STYLE.note, rows.note, 'end'), color: 'faint' },
    ],
    coverMarks: cover(),
    pickTexts: (it) => ({ title: it.why.launch.title, ...it.why.launch[finding.reason] }),
    say: kit.sayWith({
      ...profile.figures,
      launches: formatWholeNumber(count, words),
      launch: short(launchMs),
      kernel: short(kernelMs),
    }),
  };
};
