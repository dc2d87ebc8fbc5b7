import { random } from 'remotion';
import { expect, test } from 'vitest';
import type { Props } from '../../src/props/props';
import { computeDigest, dropOutdatedDescriptions } from '../../src/saved-props/written-for';
import { DEFAULT_PROPS } from '../support/cases';

const said = {
  entry: 2,
  gpuName: 'A100',
  workloadName: 'Net',
  versusName: 'Fused',
  codeChange: { before: 'a', after: 'b' },
};
const [first, second, other] = [{ run: 1 }, { run: 2 }, { run: 3 }];

function check(values: object, { given = {}, isFromForm = false } = {}) {
  const saved = { ...DEFAULT_PROPS, ...values } as Props;
  return dropOutdatedDescriptions({ ...saved, ...given }, { saved, given, isFromForm });
}

const asStudioSaves = (values: object) => ({
  ...values,
  writtenFor: check(values, { isFromForm: true }).writtenFor,
});

const saved = asStudioSaves({ ...said, timings: first, versus: second });

test.each([
  ['the same files', {}, []],
  ['the first file alone', { versus: undefined }, []],
  ['another first file', { timings: other }, Object.keys(said)],
  ['the files swapped', { timings: second, versus: first }, Object.keys(said)],
  ['another series', { series: [other, second] }, Object.keys(said)],
  ['another second file', { versus: other }, ['entry', 'gpuName', 'versusName', 'codeChange']],
])('saved descriptions with %s', (_, files, leftOut) => {
  for (const isFromForm of [false, true]) {
    const { props, ...checked } = check({ ...saved, ...files }, { isFromForm });
    expect(checked).toEqual({ leftOut, writtenFor: saved.writtenFor });
    expect(Object.keys(said).filter((name) => !props[name])).toEqual(leftOut);
    expect(props).not.toHaveProperty('writtenFor');
  }
});

test('a name that is typed before its file holds for that file only', () => {
  const named = asStudioSaves({ versusName: 'Fused', timings: first });
  const paired = asStudioSaves({ ...named, versus: second });
  expect(check(named, { given: { versus: other } }).leftOut).toEqual(['versusName']);
  expect(check(paired).leftOut).toEqual([]);
  expect(check({ ...paired, versus: other }).leftOut).toEqual(['versusName']);
});

test('a new value applies when it is typed in Studio or given, and not when it has no record', () => {
  const renamed = { ...saved, versus: other, versusName: 'New' };
  expect(check(asStudioSaves(renamed)).props.versusName).toBe('New');
  expect(check(renamed).props.versusName).toBeUndefined();
  expect(check(renamed, { given: said }).props).toMatchObject(said);
});

test.each([2, 'Слой 1', said, { samples: Array.from({ length: 5000 }, (_, at) => at / 7) }])(
  'digest %# is the one that released versions saved',
  (value) => expect(computeDigest(value)).toBe(random(JSON.stringify(value)).toString(36).slice(2, 9)),
);
