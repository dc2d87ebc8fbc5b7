import type { CSSProperties } from 'react';
import { createPortal } from 'react-dom';
import { useRemotionEnvironment } from 'remotion';
import { PALETTE } from '../common/palette';

/** In the empty part of Studio's timeline, clear of the picture. */
const BOX: CSSProperties = {
  position: 'fixed',
  right: 16,
  bottom: 8,
  maxWidth: 'min(75vw, 1100px)',
  maxHeight: '15vh',
  overflow: 'auto',
  padding: '6px 12px',
  borderRadius: 6,
  background: PALETTE.timer,
};
/** Studio's style sheet sets these on every element. */
const TEXT: CSSProperties = { color: PALETTE.background, font: '14px/1.35 sans-serif' };

/** Findings and warnings while previewing, and never in a render. */
export function Notices({ notices }: { notices: string[] }) {
  const { isStudio, isRendering, isClientSideRendering } = useRemotionEnvironment();
  if (!isStudio || isRendering || isClientSideRendering || notices.length === 0) return null;
  return createPortal(
    <details data-part="notices" style={BOX} open onPointerDown={(event) => event.stopPropagation()}>
      <summary style={{ ...TEXT, fontWeight: 700, cursor: 'pointer' }}>
        To know before posting: {notices.length}
      </summary>
      {notices.map((notice) => (
        <p key={notice} style={{ ...TEXT, margin: '4px 0' }}>
          {notice}
        </p>
      ))}
    </details>,
    document.body,
  );
}
