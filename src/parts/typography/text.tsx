// The components that draw labels, which the typesetter has already fitted and placed.
import type { ReactNode } from 'react';
import { tokenizePython } from '../code/syntax';
import { useTheme } from '../theme';
import { FONT_FAMILIES } from './faces';
import type { Label } from './typesetter';

/** SVG places text by its baseline, which is half a capital's height below a label's middle. This is in ems. */
const MIDDLE_TO_BASELINE = 0.36;

/** Kerning makes the mark in "7,1" touch both digits. Text is fitted without kerning, so it fits with none. */
const DECIMAL_FRACTION = /\d[.,]\d/;

interface TextProps {
  label: Label | undefined;
  color?: string;
  opacity?: number;
  /** Replaces the plain text with the same text in coloured `<tspan>` elements. */
  children?: ReactNode;
}

export function Text({ label, color, opacity = 1, children }: TextProps) {
  const theme = useTheme();
  if (!label?.text || opacity <= 0) return null;
  return (
    <text
      data-role={label.role}
      x={label.x}
      y={Math.round(label.y + label.size * MIDDLE_TO_BASELINE)}
      textAnchor={label.align}
      fontFamily={FONT_FAMILIES[label.face]}
      fontSize={label.size}
      fill={color ?? theme.text}
      fillOpacity={opacity}
      style={{ whiteSpace: 'pre', fontKerning: DECIMAL_FRACTION.test(label.text) ? 'none' : undefined }}
    >
      {children ?? label.text}
    </text>
  );
}

export function Texts({ labels, ...rest }: { labels: Label[]; color?: string; opacity?: number }) {
  return labels.map((label, index) => <Text key={index} label={label} {...rest} />);
}

/** A line of Python with syntax highlighting. */
export function CodeText({ label, opacity }: { label: Label; opacity?: number }) {
  const { syntax } = useTheme();
  return (
    <Text label={label} color={syntax.plain} opacity={opacity}>
      {tokenizePython(label.text).map(({ kind, text }, index) => (
        <tspan key={index} fill={syntax[kind]}>
          {text}
        </tspan>
      ))}
    </Text>
  );
}
