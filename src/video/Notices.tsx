import type { CSSProperties, PropsWithChildren } from 'react';
import { createPortal } from 'react-dom';
import { useRemotionEnvironment } from 'remotion';
import { PALETTE } from '../common/palette';
import type { Storyboard } from '../films/storyboard';
import { inPropTerms, linesIn } from './studio-wording';

/** Studio's style sheet sets these on every element. */
export const TEXT: CSSProperties = {
  color: PALETTE.background,
  font: '13px/1.35 sans-serif',
  overflowWrap: 'anywhere',
};
const STRIP: CSSProperties = {
  padding: '4px 10px',
  maxHeight: '20vh',
  overflow: 'auto',
  background: PALETTE.timer,
};
/** Makes the page a column, in which Studio takes the height that the strips leave. */
const COLUMN = `body { display: flex; flex-direction: column; height: 100vh }
  #__remotion-studio-container { position: relative; flex: 1 }`;

/** A yellow strip below Studio, where it covers nothing. */
export function Strip({ part, children }: PropsWithChildren<{ part: string }>) {
  return createPortal(
    <div data-part={part} style={STRIP} onPointerDown={(event) => event.stopPropagation()}>
      <style>{COLUMN}</style>
      {children}
    </div>,
    document.body,
  );
}

function List({ title, items, open }: { title: string; items: string[]; open?: boolean }) {
  if (items.length === 0) return null;
  return (
    <details open={open}>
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
  return (
    <Strip part="notices">
      <List title="To know before posting" items={notices.map(inPropTerms)} open />
      <List title="Keys of this video's words" items={linesIn([cover, acts, footer], lines)} />
      <List title="Keys of the post's words" items={linesIn(post, lines)} />
    </Strip>
  );
}
