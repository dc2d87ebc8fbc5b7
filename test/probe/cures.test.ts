import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judgeTrials } from '../../src/analysis/trials';
import { fixture, SEEDED } from '../recording/documents';
import { inPython, noPython } from './stand-ins';

const PLAIN = ['operators', 'repeats-itself', 'returns-tensors'];
const FP32 = [...PLAIN, 'fp32-products'];
const call = (name: string, changes = {}) => ({ ...fixture(`calls/${name}`), ...changes });

/** Kernels of 1 ms in all, with one pause between their launches. */
function launching(submitMs: number, eventMs: number, pauseUs = 0, otherMs = 0) {
  const launches = { startUs: [0, 10 + pauseUs], durationUs: [10, 10] };
  return {
    samples: { submitMs: [submitMs], eventMs: [eventMs], wallMs: [eventMs], gpuMs: [1] },
    device: {},
    output: { check: 'matches' },
    kernels: { count: 100 },
    lineCosts: { usual: { lines: [{ cpuMs: 1, otherMs }], rest: { cpuMs: 0 } } },
    timeline: { returnUs: 20 + pauseUs, launches, waits: { startUs: [], durationUs: [] } },
  };
}

describe.skipIf(noPython)('the rules of --tune', () => {
  test('pick the cures that can apply, the most promising first', async () => {
    const conv = [...PLAIN, 'fp32-other', 'channels-first', 'has-model'];
    const cases: [string, object, string[] | null, string][] = [
      ['a bf16 product', call('medium-matmul'), PLAIN, 'compile'],
      ['an fp32 product', call('linear'), FP32, 'tf32 bf16 fp16 compile'],
      ['on Turing', call('linear', { device: { capability: '7.5' } }), FP32, 'fp16 compile'],
      ['on Ampere', call('linear', { device: { capability: '8.0' } }), FP32, 'tf32 bf16 fp16 compile'],
      ['TF32 is on', call('linear', { software: { tf32Matmul: true } }), FP32, 'bf16 fp16 compile'],
      ['compiled', call('linear', { execution: { compiled: true } }), PLAIN, ''],
      ['no result', call('linear'), ['operators', 'fp32-products'], 'tf32 bf16 fp16'],
      ['no survey', call('linear'), null, 'tf32 bf16 fp16 channels-last no-grad compile'],
      ['autograd', call('forgot-no-grad'), [...conv, 'autograd'], 'bf16 fp16 channels-last no-grad compile'],
      ['training', call('training'), [...FP32, 'autograd', 'has-model'], 'tf32 bf16 compile'],
      ['training with no module', call('training'), [...FP32, 'autograd'], 'tf32'],
      ['small training steps', launching(3, 3), [...PLAIN, 'trains', 'has-model'], 'compile'],
      ['only synchronize', call('linear', { syncs: [{ call: 'synchronize' }] }), ['operators'], ''],
      ['a number read back', call('linear', { syncs: [{ call: 'item' }] }), ['operators'], 'compile'],
      ['CPU work', call('prepare-then-run'), PLAIN, 'compile'],
      ['launches', launching(3, 3), FP32, 'graph tf32 bf16 fp16 reduce-overhead compile'],
      ['graphed', { ...launching(3, 3), execution: { graphed: true } }, PLAIN, 'compile'],
      ['a sync', { ...launching(3, 3), syncs: [{}] }, PLAIN, 'reduce-overhead compile'],
      ['new input', launching(3, 3), ['operators', 'returns-tensors'], 'reduce-overhead compile'],
      ['CPU tensors', launching(3, 3), [...PLAIN, 'cpu-tensors'], 'reduce-overhead compile'],
      ['4% idle', launching(1, 1.04), PLAIN, 'compile'],
      ['6% idle', launching(1, 1.06), PLAIN, 'graph compile'],
      ['29% idle', launching(1, 1.41), PLAIN, 'graph compile'],
      ['31% idle', launching(1, 1.45), PLAIN, 'graph reduce-overhead compile'],
      ['a brief launch', launching(0.49, 1.2), PLAIN, 'compile'],
      ['a longer launch', launching(0.51, 1.2), PLAIN, 'graph compile'],
      ['a short pause', launching(3, 3, 490), PLAIN, 'graph reduce-overhead compile'],
      ['a long pause', launching(3, 3, 510), PLAIN, 'reduce-overhead compile'],
      ['a little work between launches', launching(1, 1.2, 0, 0.24), PLAIN, 'graph compile'],
      ['much work between launches', launching(1, 1.2, 0, 0.26), PLAIN, 'compile'],
    ];
    const order = 'probe.cures.order_by_promise(probe.cures.CURES, probe.workload_facts.WorkloadFacts(*it))';
    const picked = await inPython(
      `" ".join(cure for cure in ${order} if not probe.cures.find_reason_to_skip(cure, probe.workload_facts.WorkloadFacts(*it), False))`,
      cases.map(([, facts, traits]) => [facts, traits]),
    );
    expect(cases.map(([name], index) => [name, picked[index]])).toEqual(cases.map((it) => [it[0], it[3]]));
  });

  test('let --cures overrule a small gain, but not a hazard', async () => {
    const cases = [call('medium-matmul'), call('prepare-then-run')].map((facts) => [facts, PLAIN]);
    expect(
      await inPython(
        'probe.cures.find_reason_to_skip("graph", probe.workload_facts.WorkloadFacts(*it), True)',
        cases,
      ),
    ).toEqual([null, "a graph could win by leaving out the CPU's work"]);
  });

  test('know every product, and try TF32 when it is named', async () => {
    const products = ['mm', 'addmm_', 'addbmm', 'baddbmm', 'tensordot', '_trilinear', '_euclidean_dist'];
    const others = ['mul', 'lgamma', 'upsample_bilinear2d', 'cummax'];
    const found = await inPython('bool(probe.traits.PRODUCTS.fullmatch(it))', [...products, ...others]);
    expect(found).toEqual([...products.map(() => true), ...others.map(() => false)]);
    const named = 'probe.cures.find_reason_to_skip("tf32", probe.workload_facts.WorkloadFacts(*it), True)';
    expect(await inPython(named, [[call('linear'), PLAIN]])).toEqual([null]);
  });

  test("give lines that use only PyTorch's public tools", async () => {
    const cures = 'channels-last tf32 graph reduce-overhead compile bf16 fp16 no-grad'.split(' ');
    const traits = [[], ['returns-fp32', 'returns-one-tensor'], ['returns-fp32', 'autograd'], ['trains']];
    const cases = cures.flatMap((cure) => traits.map((each) => [cure, each]));
    const texts = await inPython(
      '"\\n".join(probe.cures.build_lines([it[0]], probe.workload_facts.WorkloadFacts({}, it[1])))',
      cases,
    );
    expect(texts.filter((text) => /\._[a-z]|CUDAGraph/.test(text))).toEqual([]);
    expect(texts).toContain(
      [
        'def call(*args, replay=torch.compile(call, backend="cudagraphs"), **kwargs):',
        '    return replay(*args, **kwargs).clone()  # The next replay overwrites its result.',
      ].join('\n'),
    );
  });

  test("tell a cure that left out the CPU's work", async () => {
    const cases = [
      [3100, 1.5],
      [3100, 1.6],
      [2900, 0.1],
    ].map(([pauseUs, curedMs]) => [launching(10, 10, pauseUs), curedMs]);
    expect(
      await inPython('probe.workload_facts.WorkloadFacts(it[0], None).loses_cpu_work(it[1])', cases),
    ).toEqual([true, false, false]);
  });

  test('combine the best cure with the next that changes something else', async () => {
    const trials = (speedups: object) =>
      Object.entries(speedups).map(([cure, it]) => ({
        cures: [cure],
        beforeMs: Array(9).fill(it),
        afterMs: Array(9).fill(1),
        outputs: { sameShape: true, relative: 0 },
      }));
    const cases = [
      { bf16: 4, tf32: 3, 'channels-last': 1.2, compile: 1 },
      { bf16: 4, tf32: 3, 'no-grad': 1, compile: 1 },
      { bf16: 4, compile: 0.5 },
      { graph: 4, 'reduce-overhead': 3 },
      { tf32: 1, compile: 1 },
    ];
    const pairs = await inPython('"+".join(probe.tuning.choose_combination(it))', cases.map(trials));
    expect(pairs).toEqual(['bf16+channels-last', 'bf16+compile', '', '', '']);
  });

  test('prefer one cure to two that gain under 5% more', async () => {
    const trial = (cures: string[], speedup: number) => ({
      cures,
      beforeMs: Array(9).fill(speedup),
      afterMs: Array(9).fill(1),
      outputs: { sameShape: true, relative: 0 },
    });
    const cases = [4.19, 4.21].map((both) => [trial(['bf16'], 4), trial(['bf16', 'compile'], both)]);
    expect(await inPython('len(probe.trial_rules.rank_candidates(it)[0]["cures"])', cases)).toEqual([1, 2]);
  });

  test('judge a trial as the analysis does, also where each side has two speeds', async () => {
    const times = (speeds: number[]) =>
      fc.array(fc.constantFrom(...speeds), { minLength: 20, maxLength: 20 });
    const steady = fc
      .tuple(fc.constantFrom(0.5, 0.95, 0.955, 1, 1.049, 1.051, 3), fc.nat(3))
      .map(([speedup, contrary]) => [
        Array.from({ length: 20 }, (_, round) => (round < contrary ? 1 / speedup : speedup)),
        Array(20).fill(1),
      ]);
    const twoSpeeds = fc
      .tuple(times([10, 20]), times([0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 2]), fc.boolean())
      .map(([one, ratios, isSwapped]) => {
        const sides = [one, one.map((ms, round) => ms * ratios[round])];
        return isSwapped ? sides.reverse() : sides;
      });
    const outputs = fc.record({
      sameShape: fc.constant(true),
      relative: fc.constantFrom(0, 0, 0.0199, 0.0201),
      weights: fc.constantFrom(0, 0, 0.299, 0.301),
    });
    const anyTrial = fc
      .tuple(
        fc.oneof(steady, twoSpeeds),
        fc.integer({ min: 6, max: 20 }),
        fc.option(outputs, { nil: undefined }),
      )
      .map(([[before, after], rounds, outputs]) => ({
        beforeMs: before.slice(0, rounds),
        afterMs: after.slice(0, rounds),
        outputs,
      }));
    const againstTheMedians = {
      beforeMs: [...Array(8).fill(10), ...Array(7).fill(20)],
      afterMs: [20, ...Array(7).fill(9), ...Array(7).fill(18)],
      outputs: { sameShape: true, relative: 0 },
    };
    const trials = [againstTheMedians, ...fc.sample(anyTrial, { ...SEEDED, numRuns: 3000 })];
    const outcomes = judgeTrials(trials.map((it) => ({ ...it, cures: ['tf32'], name: 'TF32' }))).map(
      (it) => it.outcome,
    );
    expect(await inPython('probe.trial_rules.judge_pair(it)', trials)).toEqual(outcomes);
    expect(outcomes[0]).toBe('no-gain');
    expect(new Set(outcomes).size).toBe(5);
  });
});
