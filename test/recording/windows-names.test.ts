import { expect, test } from 'vitest';
import { analyzeTrace } from '../../src/analysis/trace-analysis';
import { readTrace } from '../../src/recording/trace/read-trace';
import { maskDocument } from '../../src/recording/sharing/mask-recordings';
import { normalizeSymbol, normalizeType } from '../../src/recording/windows-names';
import { formatJson } from '../../src/report/json';
import { reportOf } from '../report/results';
import { fixture } from './documents';
import { analyzed } from './made-up';
import { kernel, operator, traceOf } from './made-up-trace';

const SGEMM = '_ZN7cutlass7Kernel2I41cutlass_80_simt_sgemm_64x64_8x5_nn_align1EEvNT_6ParamsE';
const ADD =
  '_ZN2at6native29vectorized_elementwise_kernelILi4ENS0_15CUDAFunctor_addIdEESt5arrayIPcLy3EEEEviT0_T1_';
const COPY =
  '_ZN2at6native18elementwise_kernelILi128ELi4EZZNS0_23direct_copy_kernel_cudaEvENKUlvE10_clEvEUlN3c108BFloat16EE_EEviT1_';

test.each([
  ['struct c10::Half', 'c10::Half'],
  ['struct c10::complex<struct c10::Half>', 'c10::complex<c10::Half>'],
  ['__int64', 'long int'],
  ['short', 'short int'],
  ['unsigned char', 'unsigned char'],
])('the type %s is read as %s', (written, read) => {
  expect(normalizeType(written)).toBe(read);
});

test.each([
  [SGEMM, 'cutlass::Kernel2<cutlass_80_simt_sgemm_64x64_8x5_nn_align1>'],
  [ADD, 'at::native::vectorized_elementwise_kernel<4, CUDAFunctor_add<double>, array<3>>'],
  [COPY, 'at::native::elementwise_kernel<128, 4, direct_copy_kernel_cuda, c10::BFloat16>'],
  ['_ZN2at12_GLOBAL__N_17momentsIfEEvPf', 'at::(anonymous namespace)::moments<float>'],
  ['_Z6kernelILN3foo4ModeE12EfEvv', 'kernel<foo::Mode, float>'],
  ['_Z8my_scalePfi', 'my_scale'],
  [ADD.slice(0, 30), 'at::native::vectorized_elem'],
  ['_Zero_kernel', '_Zero_kernel'],
])('the kernel %s is read as %s', (written, read) => {
  expect(normalizeSymbol(written)).toBe(read);
});

test('a measurement from Windows gets the report of one from Linux, and is shared as it was written', () => {
  const windows = fixture('cases/windows-types');
  const linux = JSON.parse(JSON.stringify(windows).replaceAll('struct ', ''));
  expect(formatJson(reportOf(windows))).toBe(formatJson(reportOf(linux)));
  expect(analyzed(windows).diagnosis.waste.map(({ code }) => code)).toEqual(['far-from-limit']);
  expect(maskDocument(windows).timeline.operators[0].types[0]).toBe('struct c10::BFloat16');
});

test("a measurement's mangled kernel gets its plain name anew", () => {
  const windows = fixture('cases/windows-types');
  Object.assign(windows.timeline.totals[0], { symbol: COPY, name: 'zn2at6native18elementwise' });
  expect(analyzed(windows).work?.topKernels[0].label).toBe('copy');
});

test('a trace from Windows gets plain names and rates', () => {
  const inputs = { 'Input Dims': [[1000], [1000]], 'Input type': ['__int64', 'struct c10::Half'] };
  const { work, limit } = analyzeTrace(
    readTrace(traceOf(operator('aten::copy_', inputs, kernel(COPY, 10))), ''),
  );
  expect([work.topKernels[0].label, limit?.bytes]).toEqual(['copy', 10_000]);
});
