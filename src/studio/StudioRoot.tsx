// The root component in Studio. It registers a composition that previews what our form holds, and shows that form.
import { type ReactElement, useCallback, useMemo, useState, useSyncExternalStore } from 'react';
import { Composition, getInputProps, getRemotionEnvironment } from 'remotion';
import * as z from 'zod';
import { ExpectedError } from '../common/errors';
import type { RawProps } from '../props/props';
import { Root } from '../Root';
import { SAVED_FILE } from '../saved-props/known-files';
import type { CheckedDescriptions } from '../saved-props/written-for';
import { stripStackTrace } from '../video/messages';
import { computeMetadata } from '../video/metadata';
import type { PublicFolder, SeenFiles } from '../video/public-files';
import { isSameJson } from './merge-edits';
import { SavedPropsStore } from './saved-props-store';
import { StudioPanel } from './StudioPanel';
import { StudioPreview } from './StudioPreview';
import { refreshStudioOnChange } from './watch-files';

/** With this schema, Remotion offers no form of its own. That form would write its edits into our source. */
const NO_FORM = z.any() as unknown as z.ZodObject;

type RootComposition = ReactElement<{ id: string; defaultProps: RawProps }>;

function StudioRoot({ folder }: { folder: PublicFolder }) {
  // Studio does not mount the composition of Root.tsx, and only borrows its id and its default props.
  const { id, defaultProps: rootDefaults } = (Root({ folder }) as RootComposition).props;
  // The defaults are a new object at each call, so their JSON tells whether they have changed.
  const rootJson = JSON.stringify(rootDefaults);
  const store = useMemo(
    () => new SavedPropsStore(JSON.parse(rootJson) as RawProps, folder),
    [rootJson, folder],
  );
  const state = useSyncExternalStore(store.subscribe, store.getState);
  const [descriptions, setDescriptions] = useState<CheckedDescriptions>();
  const [playingActs, setPlayingActs] = useState<string[]>([]);

  const { previewed } = state;
  const startError = previewed ? undefined : state.error;
  // The Render dialog passes the default props on to its render, so that the video matches the preview.
  const defaultProps = useMemo(
    () => ({ fromStudio: previewed && { saved: previewed, given: getInputProps(), isFromForm: true } }),
    [previewed],
  );
  const calculateMetadata = useCallback(async () => {
    if (startError) throw stripStackTrace(new ExpectedError(startError));
    // The saved file has not been read yet. Studio calls this function again once it has.
    if (!defaultProps.fromStudio) return new Promise<never>(() => undefined);
    const isUpToDate = () => isSameJson(previewed, store.getState().form);
    function onChecked(checked: CheckedDescriptions): void {
      if (!isUpToDate()) return;
      setDescriptions(checked);
      const { writtenFor } = checked;
      if (!isSameJson(writtenFor, previewed?.writtenFor ?? {}))
        store.edit({ writtenFor: Object.keys(writtenFor).length > 0 ? writtenFor : undefined });
    }
    const seenFiles: SeenFiles = new Map();
    try {
      const metadata = await computeMetadata(defaultProps.fromStudio, folder, { seenFiles, onChecked });
      if (isUpToDate() && !previewed?.acts)
        setPlayingActs(metadata.props.board.acts.flatMap(({ kind }) => (kind === 'card' ? [] : kind)));
      return metadata;
    } catch (error) {
      throw stripStackTrace(error);
    } finally {
      void refreshStudioOnChange(seenFiles);
    }
  }, [defaultProps, previewed, startError, folder, store]);

  return (
    <>
      <Composition<z.ZodObject, RawProps>
        id={id}
        component={StudioPreview}
        schema={NO_FORM}
        defaultProps={defaultProps}
        calculateMetadata={calculateMetadata}
      />
      <StudioPanel
        {...state}
        fileName={folder.prefix + SAVED_FILE}
        descriptions={descriptions}
        playingActs={playingActs}
        edit={store.edit}
      />
    </>
  );
}

/** Returns the component for `registerRoot`. Remotion's other commands get the plain Root. */
export function createRoot(folder: PublicFolder) {
  return () =>
    getRemotionEnvironment().isStudio ? <StudioRoot folder={folder} /> : <Root folder={folder} />;
}
