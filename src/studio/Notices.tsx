// The yellow panel below Studio. It lists the warnings, the findings, and the keys of the words that the video shows.
import type { CSSProperties } from 'react';
import { createPortal } from 'react-dom';
import { PALETTE } from '../common/palette';
import type { Storyboard } from '../storyboard/storyboard';
import { removeFlagNames } from '../video/messages';
import { listShownLines } from './shown-lines';

const TEXT_STYLE: CSSProperties = {
  color: PALETTE.background,
  font: '13px/1.35 sans-serif',
  overflowWrap: 'anywhere',
};
/** StudioPanel lays out the page's grid. This row has a fixed height, so that nothing moves under the pointer. */
const DOCK_STYLE = `
  #dock { grid-area: 2 / 1; height: 110px; padding: 4px 10px; overflow: auto; background: ${PALETTE.timer} }
  #dock:has([name=keys][open]) { height: 30vh }`;

function NoticeList({ title, items, open }: { title: string; items: string[]; open?: boolean }) {
  if (items.length === 0) return null;
  return (
    <details open={open} name={open ? undefined : 'keys'}>
      <summary style={{ ...TEXT_STYLE, fontWeight: 700, cursor: 'pointer' }}>
        {title}: {items.length}
      </summary>
      {items.map((item) => (
        <p key={item} style={{ ...TEXT_STYLE, margin: '4px 0', userSelect: 'text' }}>
          {item}
        </p>
      ))}
    </details>
  );
}

export function Notices({ board }: { board: Storyboard }) {
  const { cover, acts, footer, post, lines, notices } = board;
  return createPortal(
    <div id="dock" data-part="notices" onPointerDown={(event) => event.stopPropagation()}>
      <style>{DOCK_STYLE}</style>
      <NoticeList title="To know before posting" items={notices.map(removeFlagNames)} open />
      <NoticeList title="Keys of this video's words" items={listShownLines([cover, acts, footer], lines)} />
      <NoticeList title="Keys of the post's words" items={listShownLines(post, lines)} />
    </div>,
    document.body,
  );
}
