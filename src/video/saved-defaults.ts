import type { ReactElement } from 'react';
import { Root } from '../Root';

/** The composition's id and default props as they stand in Root.tsx, read without a browser. */
export const savedComposition = () =>
  (Root({}) as ReactElement<{ id: string; defaultProps: Record<string, unknown> }>).props;
