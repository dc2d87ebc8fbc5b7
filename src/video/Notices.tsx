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
/** The dock's height is fixed until a list is opened, so that the form does not move under the pointer. */
const DOCK_STYLE = `<style>
  body { display: flex; flex-direction: column; height: 100vh }
  #__remotion-studio-container { position: relative; flex: 1 }
  #dock { display: flex; flex-direction: column; height: 110px; overflow: auto; background: ${PALETTE.timer} }
  #dock:has([name=keys][open]) { height: 30vh }
  #dock > div { padding: 4px 10px }
  #dock > [data-part=banner] { order: -1; border-bottom: 1px solid }
</style>`;

/** Puts its children into a yellow dock below Studio, where they cover nothing. */
export function Docked({ part, children }: PropsWithChildren<{ part: string }>) {
  const dock =
    document.getElementById('dock') ??
    document.body.appendChild(
      Object.assign(document.createElement('div'), { id: 'dock', innerHTML: DOCK_STYLE }),
    );
  return createPortal(
    <div data-part={part} onPointerDown={(event) => event.stopPropagation()}>
      {children}
    </div>,
    dock,
  );
}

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
  return (
    <Docked part="notices">
      <List title="To know before posting" items={notices.map(inPropTerms)} open />
      <List title="Keys of this video's words" items={linesIn([cover, acts, footer], lines)} />
      <List title="Keys of the post's words" items={linesIn(post, lines)} />
    </Docked>
  );
}
