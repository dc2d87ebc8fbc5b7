import type { ReactElement } from 'react';
import { Root } from '../Root';
import { parseProps, type Props } from '../films/props';

export const savedComposition = () =>
  (Root({}) as ReactElement<{ id: string; defaultProps: Record<string, unknown> }>).props;

/** The default props as Studio last saved them, read without a browser. */
export const savedDefaults = (): Props => parseProps(savedComposition().defaultProps);
