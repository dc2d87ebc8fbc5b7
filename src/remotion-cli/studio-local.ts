import { RenderInternals } from '@remotion/renderer';

/**
 * Studio serves and edits files with no password. It listens on every network, and has no setting against that,
 * so this changes an undocumented value. Check it after an upgrade of Remotion.
 */
export function keepStudioLocal(): void {
  RenderInternals.getPortConfig(false).host = '127.0.0.1';
  console.error('Studio listens on 127.0.0.1 only. A "Network" address below does not answer.');
}
