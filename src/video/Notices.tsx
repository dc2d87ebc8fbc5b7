import type { CSSProperties } from 'react';
import { createPortal } from 'react-dom';
import { useRemotionEnvironment } from 'remotion';
import { PALETTE } from '../common/palette';
import type { Storyboard } from '../films/storyboard';

/** Studio's style sheet sets these on every element. */
export const TEXT: CSSProperties = {
  color: PALETTE.background,
  font: '13px/1.35 sans-serif',
  overflowWrap: 'anywhere',
};
export const NOTE: CSSProperties = {
  position: 'fixed',
  left: 8,
  padding: '6px 10px',
  borderRadius: 6,
  background: PALETTE.timer,
};
/** In the empty part of Studio's list of compositions, clear of the picture and of the acts' rows. */
const BOX = { ...NOTE, top: 170, width: 'max(190px, 15vw)', maxHeight: '50vh', overflow: 'auto' };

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
export function Notices({ notices, lines }: Pick<Storyboard, 'notices' | 'lines'>) {
  const { isStudio, isRendering } = useRemotionEnvironment();
  if (!isStudio || isRendering) return null;
  return createPortal(
    <div data-part="notices" style={BOX} onPointerDown={(event) => event.stopPropagation()}>
      <List title="Keys of this video's words" items={Object.entries(lines).map((line) => line.join(': '))} />
      <List title="To know before posting" items={notices} open />
    </div>,
    document.body,
  );
}
