import type { CSSProperties } from 'react';
import { createPortal } from 'react-dom';
import { useRemotionEnvironment } from 'remotion';
import { PALETTE } from '../common/palette';
import type { Storyboard } from '../storyboard/storyboard';
import { removeFlagNames, listShownLines } from '../video/studio-wording';

const TEXT: CSSProperties = {
  color: PALETTE.background,
  font: '13px/1.35 sans-serif',
  overflowWrap: 'anywhere',
};
/** Below Studio, in the grid that StudioPanel lays out. Its height is fixed, so that nothing moves under the pointer. */
const DOCK_STYLE = `
  #dock { grid-area: 2 / 1; height: 110px; padding: 4px 10px; overflow: auto; background: ${PALETTE.timer} }
  #dock:has([name=keys][open]) { height: 30vh }`;

function List({ title, items, open }: { title: string; items: string[]; open?: boolean }) {
  if (items.length === 0) return null;
  return (
    <details open={open} name={open ? undefined : 'keys'}>
      <summary style={{ ...TEXT, fontWeight: 700, cursor: 'pointer' }}>
        {title}: {items.length}
      </summary>
      {items.map((item) => (
        <p key={item} style={{ ...TEXT, margin: '4px 0', userSelect: 'text' }}>
          {item}
        </p>
      ))}
    </details>
  );
}

/** Warnings, findings and the keys of the lines while previewing, and never in a render. */
export function Notices({ board }: { board: Storyboard }) {
  const { isStudio, isRendering } = useRemotionEnvironment();
  if (!isStudio || isRendering) return null;
  const { cover, acts, footer, post, lines, notices } = board;
  return createPortal(
    <div id="dock" data-part="notices" onPointerDown={(event) => event.stopPropagation()}>
      <style>{DOCK_STYLE}</style>
      <List title="To know before posting" items={notices.map(removeFlagNames)} open />
      <List title="Keys of this video's words" items={listShownLines([cover, acts, footer], lines)} />
      <List title="Keys of the post's words" items={listShownLines(post, lines)} />
    </div>,
    document.body,
  );
}
