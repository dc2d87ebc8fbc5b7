import { type ReactElement, useCallback, useMemo, useState, useSyncExternalStore } from 'react';
import { Composition, getInputProps, getRemotionEnvironment } from 'remotion';
import * as z from 'zod';
import { ExpectedError } from '../common/errors';
import type { RawProps } from '../props/props';
import { Root } from '../Root';
import { GpuTiming } from '../video/GpuTiming';
import { isSameJson } from './merge-edits';
import { computeMetadata, createMetadataCalculator, stripStackTrace } from '../video/metadata';
import type { PublicFolder } from '../video/public-files';
import { SAVED_FILE } from '../saved-props/saved-defaults';
import { SavedPropsStore } from './saved-props-store';
import { StudioPanel } from './StudioPanel';
import type { CheckedDescriptions } from '../saved-props/written-for';

/** With this schema Remotion offers no form of its own, whose edits it would write into our source. */
const NO_FORM = z.any() as unknown as z.ZodObject;

/** Previews what the form holds, and records which files each description was written for. */
function StudioRoot({ folder }: { folder: PublicFolder }) {
  const { id, defaultProps: rootDefaults } = (
    Root({}) as ReactElement<{ id: string; defaultProps: RawProps }>
  ).props;
  const rootText = JSON.stringify(rootDefaults);
  const store = useMemo(
    () => new SavedPropsStore(JSON.parse(rootText) as RawProps, folder),
    [rootText, folder],
  );
  const state = useSyncExternalStore(store.subscribe, store.getState);
  const [checked, setChecked] = useState<CheckedDescriptions>();
  const [playing, setPlaying] = useState<string[]>([]);

  const { previewed } = state;
  const fault = previewed ? undefined : state.fault;
  // The Render dialog passes the default props to its render, which so shows what the preview does.
  const defaultProps = useMemo(
    () => ({ fromStudio: previewed && { saved: previewed, given: getInputProps(), isFromForm: true } }),
    [previewed],
  );
  const calculateMetadata = useCallback(async () => {
    if (fault) throw stripStackTrace(new ExpectedError(fault));
    // Studio asks again once the saved file has been read.
    if (!defaultProps.fromStudio) return new Promise<never>(() => undefined);
    const isCurrent = () => isSameJson(previewed, store.getState().form);
    const metadata = await computeMetadata(defaultProps.fromStudio, folder, (descriptions) => {
      if (!isCurrent()) return;
      setChecked(descriptions);
      const { writtenFor } = descriptions;
      if (!isSameJson(writtenFor, previewed?.writtenFor ?? {}))
        store.edit({ writtenFor: Object.keys(writtenFor).length > 0 ? writtenFor : undefined });
    });
    if (isCurrent() && !previewed?.acts) setPlaying(metadata.props.board.acts.map(({ kind }) => kind));
    return metadata;
  }, [defaultProps, previewed, fault, folder, store]);

  return (
    <>
      <Composition<z.ZodObject, RawProps>
        id={id}
        component={GpuTiming}
        schema={NO_FORM}
        defaultProps={defaultProps}
        calculateMetadata={calculateMetadata}
      />
      <StudioPanel
        {...state}
        fileName={folder.prefix + SAVED_FILE}
        checked={checked}
        playing={playing}
        edit={store.edit}
      />
    </>
  );
}

/** The component to register, for Studio and for Remotion's other commands. */
export function createRoot(folder: PublicFolder) {
  const prepare = createMetadataCalculator(folder);
  return () =>
    getRemotionEnvironment().isStudio ? <StudioRoot folder={folder} /> : <Root calculateMetadata={prepare} />;
}
