import { useCallback, useEffect, useMemo, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { getInputProps } from 'remotion';
import { Root } from '../Root';
import { propsSchema, type RawProps } from '../films/props';
import { NOTE, TEXT } from './Notices';
import { metadataOf } from './prepare';
import { savedComposition } from './saved-defaults';
import { fieldsFor } from './studio-form';
import { changingSchema, tellRendersOf, useForm, useSaveFault } from './studio-internals';
import type { CheckedDescriptions } from './written-for';

/** At the foot of the page, where it also shows beside the error of a preview. */
const BANNER = { ...TEXT, ...NOTE, bottom: 8, maxWidth: '60vw' };

/** The root in Studio. It previews exactly what the form holds, and records what each description was written for. */
export function StudioRoot() {
  const { id } = savedComposition();
  const { values, isTyping } = useForm(id);
  const saveFault = useSaveFault();
  const [checked, setChecked] = useState<CheckedDescriptions & { of: RawProps | undefined }>();
  const latest = useRef(values);
  latest.current = values;

  // Studio lays the form over the defaults that the page was loaded with, which hold what has been switched off since.
  const calculateMetadata = useCallback(async (merged: { defaultProps: RawProps }) => {
    const [form, given] = [latest.current, getInputProps()];
    const sources = { saved: form ?? merged.defaultProps, given, isFromForm: true };
    const metadata = await metadataOf(sources, (descriptions) => {
      if (form === latest.current) setChecked({ ...descriptions, of: form });
    });
    if (form === latest.current) tellRendersOf({ frames: metadata.durationInFrames, given });
    return metadata;
  }, []);

  async function save(writtenFor: Record<string, string>) {
    const { saveDefaultProps } = await import('@remotion/studio');
    const record = Object.keys(writtenFor).length > 0 ? writtenFor : undefined;
    const defaultProps = () => ({ ...latest.current, writtenFor: record });
    // A failure comes back as `saveFault`.
    await saveDefaultProps({ compositionId: id, defaultProps }).catch(() => undefined);
  }

  useEffect(() => {
    if (isTyping || !values || checked?.of !== values) return;
    const isSaved = JSON.stringify(checked.writtenFor) === JSON.stringify(values.writtenFor ?? {});
    if (!isSaved) void save(checked.writtenFor);
  }, [checked, values, isTyping]);

  // Each new element would register the composition anew.
  const root = useMemo(() => {
    const fields = () => fieldsFor(latest.current ?? savedComposition().defaultProps);
    return <Root schema={changingSchema(fields, propsSchema)} calculateMetadata={calculateMetadata} />;
  }, [calculateMetadata]);

  const { leftOut = [], writtenFor = {} } = checked ?? {};
  // With its record gone, a prop counts as just typed.
  const confirm = (name: string) =>
    save(Object.fromEntries(Object.entries(writtenFor).filter(([other]) => other !== name)));
  const banner = (saveFault !== undefined || leftOut.length > 0) && (
    <div data-part="banner" style={BANNER}>
      {saveFault !== undefined && <div style={TEXT}>The form is not saved in src/Root.tsx: {saveFault}</div>}
      {leftOut.map((name) => (
        <div key={name} style={TEXT}>
          {name} was written for other recordings, and is left out.{' '}
          <button style={TEXT} onClick={() => void confirm(name)}>
            Use {name} for these
          </button>
        </div>
      ))}
    </div>
  );
  return (
    <>
      {root}
      {createPortal(banner, document.body)}
    </>
  );
}
