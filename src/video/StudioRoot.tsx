import { useCallback, useEffect, useMemo, useRef, useState } from 'react';
import { getInputProps } from 'remotion';
import { Root } from '../Root';
import { propsSchema, type RawProps } from '../films/props';
import { withActs } from './act-rows';
import { Docked, TEXT } from './Notices';
import { metadataOf } from './prepare';
import { savedComposition } from './saved-defaults';
import { fieldsFor } from './studio-form';
import { changingSchema, tellRendersOf, useForm } from './studio-internals';
import { useSaves } from './studio-saves';
import type { CheckedDescriptions } from './written-for';

/** The root in Studio. It previews exactly what the form holds, and records what each description was written for. */
export function StudioRoot() {
  const { id } = savedComposition();
  const { values, setValues, isTyping } = useForm(id);
  const { fault: saveFault } = useSaves();
  const [checked, setChecked] = useState<CheckedDescriptions & { of: RawProps | undefined }>();
  const latest = useRef(values);
  latest.current = values;
  const playing = useRef<string[]>([]);

  // Studio's merged props would bring back a saved prop that has been switched off, so this reads the form itself.
  const calculateMetadata = useCallback(async (merged: { defaultProps: RawProps }) => {
    const [form, given] = [latest.current, getInputProps()];
    const sources = { saved: form ?? merged.defaultProps, given, isFromForm: true };
    const metadata = await metadataOf(sources, (descriptions) => {
      if (form === latest.current) setChecked({ ...descriptions, of: form });
    });
    if (form === latest.current) tellRendersOf({ frames: metadata.durationInFrames, given });
    if (!form?.acts) playing.current = metadata.props.board.acts.map(({ kind }) => kind);
    return metadata;
  }, []);

  async function save(writtenFor: Record<string, string>) {
    const { saveDefaultProps } = await import('@remotion/studio');
    const record = Object.keys(writtenFor).length > 0 ? writtenFor : undefined;
    function defaultProps() {
      const recorded = { ...latest.current, writtenFor: record };
      setValues(recorded);
      return recorded;
    }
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
    const fields = () => fieldsFor(latest.current ?? savedComposition().defaultProps, () => playing.current);
    const schema = changingSchema(fields, (form) => propsSchema.safeParse(withActs(form)));
    return <Root schema={schema} calculateMetadata={calculateMetadata} />;
  }, [calculateMetadata]);

  const { leftOut = [], writtenFor = {} } = checked ?? {};
  // A prop with no record counts as just typed, and so is recorded for the files in view.
  const confirm = (name: string) =>
    save(Object.fromEntries(Object.entries(writtenFor).filter(([other]) => other !== name)));
  const banner = (saveFault !== undefined || leftOut.length > 0) && (
    <Docked part="banner">
      {saveFault !== undefined && <div style={TEXT}>The form is not saved: {saveFault}</div>}
      {leftOut.map((name) => (
        <div key={name} style={TEXT}>
          {name} was written for other recordings, and is left out.{' '}
          <button style={TEXT} onClick={() => void confirm(name)}>
            Use {name} for these
          </button>
        </div>
      ))}
    </Docked>
  );
  return (
    <>
      {root}
      {banner}
    </>
  );
}
