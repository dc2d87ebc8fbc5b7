import type { ReactElement } from 'react';
import { Root } from '../Root';
import { parseProps, type Props } from '../storyboard/props';

/** The default props as Studio last saved them, read without a browser. */
export function savedDefaults(): Props {
  const composition = Root() as ReactElement<{ defaultProps: Record<string, unknown> }>;
  return parseProps(composition.props.defaultProps);
}
