import type { ReactNode } from 'react';
import type { BarLabel } from '../storyboard/bars';
import { tokenize } from '../films/explainer/snippets';
import type { Label } from '../storyboard/typography/typesetter';
import { fontFamily } from '../video/fonts';
import { COLOR, TOKEN_COLOR } from './theme';

/** Half a capital's height, in ems. */
const MIDDLE_TO_BASELINE = 0.36;

interface TextProps {
  label: Omit<Label, 'width'> | undefined;
  color?: string;
  opacity?: number;
  /** The label's own text, in coloured spans. */
  children?: ReactNode;
}

export function Text({ label, color = COLOR.text, opacity = 1, children }: TextProps) {
  if (!label?.text || opacity <= 0) return null;
  return (
    <text
      data-role={label.role}
      x={label.x}
      y={Math.round(label.y + label.size * MIDDLE_TO_BASELINE)}
      textAnchor={label.align}
      fontFamily={fontFamily(label.face)}
      fontSize={label.size}
      fill={color}
      fillOpacity={opacity}
      style={{ whiteSpace: 'pre' }}
    >
      {children ?? label.text}
    </text>
  );
}

export function CodeText({ label, opacity }: { label: Label; opacity?: number }) {
  return (
    <Text label={label} opacity={opacity}>
      {tokenize(label.text).map(({ kind, text }, index) => (
        <tspan key={index} fill={TOKEN_COLOR[kind]}>
          {text}
        </tspan>
      ))}
    </Text>
  );
}

/** Dark on its bar, in the bar's colour beside it. */
export function BarText({
  label,
  color,
  opacity,
}: {
  label: BarLabel | undefined;
  color: string;
  opacity: number;
}) {
  return <Text label={label} color={label?.inside ? COLOR.ink : color} opacity={opacity} />;
}
