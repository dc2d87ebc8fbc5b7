// Asks for the parts of a finding or a cure that the type checker cannot ask for, or not plainly. Each failure says what to add.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CURE_CODES, CURES } from '../../src/analysis/cures';
import { FINDING_CODES, type FindingCode, isNegligibleWaste, isOfKind } from '../../src/analysis/findings';
import { SLOW_CAUSES } from '../../src/analysis/findings/slow-rows';
import { TUNED_CURES } from '../../src/recording/schema/trials';
import { loadWords, LOCALES } from '../../src/words';
import { harnessOf, NOT_RUNNABLE } from '../gpu/samples-cases';
import { fixture, measurement, traceEvent } from '../recording/documents';
import { FAST_PRODUCT, gpuBound } from '../recording/made-up';
import { reportOf } from '../report/results';
import { CURE_TERMS, NEEDING } from '../support/cures';

const analyze = (document: unknown) => reportOf(document)[0].analysis;
const timeRuns = (ms: (run: number) => number) =>
  measurement(Array.from({ length: 30 }, (_, run) => ms(run)));

/** A trace of one call, whose one launch takes 50 ms to load its kernel. */
const COLD_TRACE = {
  traceEvents: [
    traceEvent('cuda_runtime', 'cudaLaunchKernel', 0, 50_000, { correlation: 1 }),
    traceEvent('kernel', 'gemm', 50_010, 1000, { correlation: 1, device: 0, stream: 7 }),
  ],
};

/** For each finding, a recording that shows it. */
const SHOWING: Record<FindingCode, unknown> = {
  'inconsistent-clocks': NEEDING['measure-again'],
  'no-gpu-work': NEEDING['move-to-gpu'],
  'missed-work': NEEDING['wait-stream'],
  'output-differs': NEEDING['find-race'],
  'launch-blocking': NEEDING['unset-launch-blocking'],
  'shared-gpu': NEEDING['free-gpu'],
  profiled: NEEDING['no-profiler'],
  'cold-start': COLD_TRACE,
  'not-finite': NEEDING['check-inputs'],
  compiling: NEEDING['dynamic-shapes'],
  'slow-tail': NEEDING['find-stall'],
  'debug-mode': NEEDING['anomaly-off'],
  'python-loop': NEEDING['remove-loop'],
  'cpu-tensors': NEEDING['compute-on-gpu'],
  'gpu-idle': NEEDING['cuda-graph'],
  'hidden-sync': NEEDING['remove-sync'],
  'autograd-on': NEEDING['no-grad'],
  'slow-op': NEEDING.tf32,
  'far-from-limit': NEEDING['patches-as-product'],
  'too-short': fixture('calls/tiny'),
  'no-early-return': fixture('calls/resnet50-b1'),
  'few-samples': measurement([10, 10, 10]),
  drift: timeRuns((run) => 20 + run / 10),
  noisy: timeRuns((run) => (run % 3 ? 10 : 12)),
  'after-profiler': gpuBound([{ ...FAST_PRODUCT, ms: 10 }], { conditions: { afterProfiler: true } }),
  throttled: fixture('recorded/default'),
};

const findingsPage = readFileSync('docs/findings.md', 'utf8');
const curesPage = readFileSync('docs/cures.md', 'utf8');

describe.each(FINDING_CODES)('the finding %s', (code) => {
  test('has a line in the manual', () => {
    const hasLine = findingsPage.includes(`\n- \`${code}\`:`);
    expect(hasLine, `Add a line "- \`${code}\`: ..." to docs/findings.md`).toBe(true);
  });

  test.each(LOCALES)('has the words that the films need, in %s', (locale) => {
    const words = loadWords(locale);
    const finding = { code } as any;
    if (isOfKind('spoiler', 'doubt', 'caution')(finding))
      expect(words.caveats[code], `Add "${code}" to \`caveats\` in src/words/${locale}/`).toBeDefined();
    if (isOfKind('gpu-waste')(finding) && code !== 'slow-op') {
      const advice = `Add "${code}" to \`profile.work\` in src/words/${locale}/`;
      expect(words.profile.work[code], advice).toBeDefined();
    }
  });

  test('is found in a recording that shows it, and not in a healthy one', () => {
    expect(SHOWING[code], `Add a recording that shows "${code}" to SHOWING in this file`).toBeDefined();
    const listCodes = (document: unknown) => analyze(document).findings.map((finding) => finding.code);
    expect(listCodes(SHOWING[code]), 'Its rule must find it in its recording').toContain(code);
    const healthy = gpuBound([{ ...FAST_PRODUCT, ms: 10 }]);
    expect(listCodes(healthy), 'Its rule must not find it in a healthy call').not.toContain(code);
  });
});

// A film has one share of the GPU's time: the finding's own, or else that of the costliest category, {top}.
// far-from-limit names its own category, and slow-op has words for each of its causes.
const GPU_WASTE = FINDING_CODES.filter((code) => isOfKind('gpu-waste')({ code } as any));
test.each(GPU_WASTE.filter((code) => code !== 'far-from-limit'))(
  'the words of %s do not give one thing the share of another',
  (code) => {
    expect(SHOWING[code], `Add a recording that shows "${code}" to SHOWING in this file`).toBeDefined();
    const finding = analyze(SHOWING[code]).findings.find((found) => found.code === code);
    for (const locale of LOCALES) {
      const { work } = loadWords(locale).profile;
      for (const texts of (code === 'slow-op' ? SLOW_CAUSES : [code]).map((key) => work[key])) {
        if (finding?.share === undefined) {
          const why =
            'This finding has no `share`, so its words must omit {share}, and its `part` must be {top}';
          expect([JSON.stringify(texts).includes('{share}'), texts.part], why).toEqual([false, '{top}']);
        } else {
          const why = "`part` labels a bar as long as this finding's `share`, so it must not be {top}";
          expect(texts.part, why).not.toContain('{top}');
        }
      }
    }
  },
);

test.each(GPU_WASTE)(
  '%s is negligible below 5% of the GPU’s time, and not where its share is unknown',
  (code) => {
    expect([0.049, 0.05, undefined].map((share) => isNegligibleWaste({ code, share } as any))).toEqual([
      true,
      false,
      false,
    ]);
  },
);

test.each(SLOW_CAUSES)('the cause %s of slow-op has a line in the manual', (cause) => {
  const hasLine = new RegExp(`\n  - [^:\n]*\`${cause}\``).test(findingsPage);
  expect(hasLine, `Add a line "- \`${cause}\`: ..." under slow-op in docs/findings.md`).toBe(true);
});

describe.each(CURE_CODES)('the cure %s', (code) => {
  test('has a row in the manual', () => {
    expect(curesPage.includes(`\n| \`${code}\` `), `Add a row for \`${code}\` to docs/cures.md`).toBe(true);
  });

  test('comes first for a recording that needs it', () => {
    const document = code === 'warm-up' ? COLD_TRACE : NEEDING[code];
    expect(
      document,
      `Add a recording that needs "${code}" to NEEDING in test/support/cures.ts`,
    ).toBeDefined();
    const why =
      'A cure needs `appliesTo` or `estimateWithoutFinding`, a gain of 5%, and no earlier cure that applies';
    expect(analyze(document).diagnosis.cures[0]?.code, why).toBe(code);
  });

  test.each(LOCALES)('has its tip and its line for the post, in %s', (locale) => {
    expect(loadWords(locale).cures[code], `Add "${code}" to src/words/${locale}/cures.ts`).toBeDefined();
  });

  test('has a term that its words must mention', () => {
    expect(CURE_TERMS[code], `Add "${code}" to CURE_TERMS in test/support/cures.ts`).toBeDefined();
  });

  test('has a program around its sample for the GPU tests', () => {
    const isCovered = NOT_RUNNABLE.includes(code) || harnessOf([code, { code }]) !== undefined;
    expect(isCovered, `Add "${code}" to HARNESSES in test/gpu/samples-cases.ts`).toBe(true);
  });
});

test.each(TUNED_CURES)('a win of %s in --tune becomes a cure of the diagnosis', (name) => {
  const codes = CURE_CODES.filter((code) => CURES[code].tune?.includes(name));
  expect(codes, `Name "${name}" in the \`tune\` of exactly one cure in src/analysis/cures/`).toHaveLength(1);
});
