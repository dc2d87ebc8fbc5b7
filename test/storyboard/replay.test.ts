import { readdirSync } from 'node:fs';
import { sum } from 'd3-array';
import { expect, test } from 'vitest';
import { analyzeRun } from '../../src/analysis/run-analysis';
import { chooseRun } from '../../src/recording/read';
import { groupThinWork } from '../../src/parts/timeline/merge-spans';
import { buildDrawnCall } from '../../src/story/drawn-call';
import { getGpuBusyMs } from '../../src/story/run-facts';
import { recordedCall } from '../support/cases';
import { boardOf } from './board';

const lengthOf = (spans: { from: number; to: number }[]) => sum(spans, (it) => it.to - it.from);
const findTimeline = (name: string) =>
  boardOf(name, { locale: 'en', film: 'profile', acts: ['call'] }).acts[0].scene.timeline;
const RECORDED = readdirSync('test/fixtures/calls').map((file) => file.replace('.json', ''));

test.each(RECORDED)('%s is drawn on the clean clocks, with no work before its launch', (name) => {
  const analysis = analyzeRun(chooseRun(recordedCall(name), name));
  const totalMs = analysis.clock.median;
  const { cpu, streams } = buildDrawnCall(analysis);
  const work = streams.flat();
  expect(lengthOf(cpu) / analysis.run.submitMs.median).toBeCloseTo(1, 2);
  expect(Math.max(0, ...work.map((it) => it.to))).toBeLessThanOrEqual(totalMs * 1.0001);
  expect(work.filter((it) => it.from < it.launched - totalMs / 20)).toEqual([]);
  const waitMs = analysis.breakdown?.hiddenSync?.waitMs;
  if (waitMs) expect(lengthOf(cpu.filter((it) => it.doing === 'wait')) / waitMs).toBeCloseTo(1, 2);
  if (streams.length > 1) return;
  // Gathered into visible blocks, a lane is still as full as the GPU was busy.
  const drawn = lengthOf(groupThinWork(work, 800 / totalMs));
  expect(Math.abs(drawn - getGpuBusyMs(analysis)!) / totalMs).toBeLessThan(0.05);
});

test('links lean where work queues up, and stand upright where the GPU starves', () => {
  const leans = (name: string) => findTimeline(name).links.map((it) => it.toX - it.fromX);
  expect(Math.max(...leans('a queue'))).toBeGreaterThan(600);
  expect(leans('small launches').length).toBeGreaterThan(20);
  expect(Math.max(...leans('small launches'))).toBeLessThan(20);
});

test('waits and other work are named, and a side stream has its own lane', () => {
  const labels = (name: string) => findTimeline(name).bars.flatMap((it) => it.label?.text ?? []);
  expect(labels('a sync inside')).toEqual(['waits in .item()']);
  expect(labels('CPU work first')).toEqual(['runs its own code']);
  const {
    stage: { lanes },
    timeline,
  } = boardOf('a side stream').acts[0].scene;
  expect(lanes).toHaveLength(3);
  expect(
    timeline.bars.filter((it) => it.color === 'gpu').map((it) => it.box.top > lanes[2].track.top),
  ).toEqual([true]);
});

test('a kernel launched after a wait hangs from that launch, though a small one runs just before it', () => {
  const { links } = findTimeline('a sync inside');
  expect(links.map(({ fromX, toX }) => toX - fromX < 10)).toEqual([true, true]);
});

test('a long queue is drawn to the end event, with its small gaps spread along it', () => {
  const analysis = analyzeRun(chooseRun(recordedCall('full-queue'), 'full-queue'));
  const totalMs = analysis.clock.median;
  expect(getGpuBusyMs(analysis)! / totalMs).toBeLessThan(0.95);
  expect(buildDrawnCall(analysis).streams[0].at(-1)!.to / totalMs).toBeCloseTo(1, 2);
});
