import { type CSSProperties, useState } from 'react';
import { useRemotionEnvironment } from 'remotion';

const BOX: CSSProperties = {
  position: 'absolute',
  top: 0,
  right: 0,
  maxWidth: '100%',
  maxHeight: '100%',
  overflow: 'auto',
  padding: '6px 20px',
  background: '#ffe066',
  color: '#12122a',
  font: '28px/1.3 sans-serif',
  cursor: 'pointer',
};

/** Findings and warnings over Studio's preview, and never in a render. A click folds them away. */
export function Notices({ notices }: { notices: string[] }) {
  const { isStudio, isRendering, isClientSideRendering } = useRemotionEnvironment();
  const [isOpen, setOpen] = useState(true);
  if (!isStudio || isRendering || isClientSideRendering || notices.length === 0) return null;
  return (
    <div
      data-part="notices"
      style={BOX}
      onPointerDown={(event) => {
        event.stopPropagation();
        setOpen(!isOpen);
      }}
    >
      <b>
        {isOpen ? '▾' : '▸'} To know before posting: {notices.length}
      </b>
      {isOpen &&
        notices.map((notice) => (
          <p key={notice} style={{ margin: '8px 0' }}>
            {notice}
          </p>
        ))}
    </div>
  );
}
