import { parseProps } from '../../src/storyboard/props';
import { storyboardOf } from '../../src/films/storyboard';
import { CASES, DEFAULT_PROPS } from '../support/cases';

export const boardOf = (name: string, props: object = {}) =>
  storyboardOf(parseProps({ ...DEFAULT_PROPS, ...CASES[name], ...props }));

export const spaced = (text: unknown) => JSON.stringify(text).replace(/\u00a0/g, ' ');
