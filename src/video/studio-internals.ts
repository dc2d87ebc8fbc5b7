// Reaches into Studio's form and Render dialog. Remotion does not document them, so check this after an upgrade.
import { useContext, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { Internals } from 'remotion';
import type { z } from 'zod';
import { makingWayFor, type RawProps } from '../films/props';
import { withRows } from './act-rows';

interface Preview {
  frames: number;
  /** The `--props` that Studio was started with. Its Render dialog leaves them out. */
  given: RawProps;
}

/** The Render dialog copies the page's environment variables when it opens, and hands them to its render. */
export function tellRendersOf(preview: Preview): void {
  window.process.env.GPU_TIMING_PREVIEW = JSON.stringify(preview);
}

/** Undefined in a render that Studio did not start. */
export function previewOfThisRender(): Preview | undefined {
  const json = window.process.env.GPU_TIMING_PREVIEW;
  return json ? (JSON.parse(json) as Preview) : undefined;
}

/** A schema whose fields Studio asks for each time it draws the form, and whose values `safeParse` checks. */
export function changingSchema(
  fields: () => z.ZodRawShape,
  safeParse: (values: RawProps) => unknown,
): z.ZodObject {
  return { _def: { type: 'object', shape: fields }, safeParse } as unknown as z.ZodObject;
}

/** The form after a keystroke. If that named a file, whatever would hide the file is switched off. */
function withTypedFiles(before: RawProps, now: RawProps): RawProps {
  const typed = Object.entries(now).filter(
    ([name, it]) => JSON.stringify(it) !== JSON.stringify(before[name]),
  );
  return { ...now, ...makingWayFor(Object.fromEntries(typed), now) };
}

/** What the form holds, once Studio has read Root.tsx. `isTyping` is true until a changed field loses focus. */
export function useForm(id: string) {
  const { props, updateProps } = useContext(Internals.EditorPropsContext);
  const values = props[id];
  const setValues = (newProps: RawProps) => updateProps({ id, defaultProps: newProps, newProps });
  const [isTyping, setTyping] = useState(false);
  const typing = useRef<{ isKeystroke?: boolean; values?: RawProps }>({});
  const earlier = useRef<RawProps>({});

  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    function onInput({ target }: Event) {
      if (!(target as Element).matches('textarea, input:not([type]), input[type=text]')) return;
      typing.current.isKeystroke = true;
    }
    function onBlur() {
      typing.current = {};
      setTyping(false);
    }
    document.addEventListener('input', onInput, options);
    document.addEventListener('focusout', onBlur, options);
    return () => listening.abort();
  }, []);

  useLayoutEffect(() => {
    if (!values) return;
    if (typing.current.isKeystroke) {
      typing.current = { values: withTypedFiles(earlier.current, values) };
      setTyping(true);
    }
    // Studio reads Root.tsx into the form whenever it changes, which must not undo what is being typed.
    const wanted = typing.current.values ?? withRows(values);
    earlier.current = wanted;
    if (wanted !== values) setValues(wanted);
  }, [id, values, updateProps, isTyping]);

  return { values, setValues, isTyping };
}
