// Everything that relies on parts of Studio that Remotion does not document. Check this file after an upgrade.
import { useContext, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { Internals } from 'remotion';
import type { z } from 'zod';
import { messageOf } from '../common/errors';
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
export function useForm(id: string): { values: RawProps | undefined; isTyping: boolean } {
  const { props, updateProps } = useContext(Internals.EditorPropsContext);
  const values = props[id];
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
    // After each save Studio reads Root.tsx back into the form, which would undo what has been typed since.
    const wanted = typing.current.values ?? withRows(values);
    earlier.current = wanted;
    if (wanted !== values) updateProps({ id, defaultProps: wanted, newProps: wanted });
  }, [id, values, updateProps, isTyping]);

  return { values, isTyping };
}

interface SaveReply {
  data?: { success: boolean; reason?: string };
  error?: string;
}

/** Why the last save failed. Studio itself says so for two seconds only. */
export function useSaveFault(): string | undefined {
  const [fault, setFault] = useState<string>();
  useEffect(() => {
    const plainFetch = window.fetch.bind(window);
    window.fetch = (address, options) => {
      const response = plainFetch(address, options);
      if (address === '/api/update-default-props') {
        void response
          .then((reply) => reply.clone().json() as Promise<SaveReply>)
          .then(({ data, error }) => (data?.success ? undefined : (data?.reason ?? error)), messageOf)
          .then(setFault);
      }
      return response;
    };
    return () => void (window.fetch = plainFetch);
  }, []);
  return fault;
}
