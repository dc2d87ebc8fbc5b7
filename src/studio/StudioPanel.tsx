// The panel on Studio's right: a banner that says whether the edits are saved, and the form for the props.
// Remotion's own form is not used, since it can save only into source code, which an installed package must not touch.
import { createPortal } from 'react-dom';
import { PALETTE } from '../common/palette';
import { resetConflictingProps } from '../props/merge-props';
import type { RawProps } from '../props/props';
import { isSameJson } from './merge-edits';
import type { SavedPropsState } from './saved-props-store';
import { studioFormSchema } from './form-schema';
import { Fields } from './StudioFields';
import type { CheckedDescriptions } from '../saved-props/written-for';

const STYLE = `
  body { display: grid; grid-template: minmax(0, 1fr) auto / minmax(0, 1fr) 340px; height: 100vh }
  #__remotion-studio-container { position: relative; grid-area: 1 / 1 }
  #panel { grid-area: 1 / 2 / 3; display: flex; flex-direction: column; min-height: 0; color-scheme: dark;
    background: #1f2428; color: #eee; font: 13px/1.35 sans-serif; border-left: 1px solid #000 }
  #panel [data-part=banner] > p { margin: 0; padding: 8px 10px; overflow-wrap: anywhere; border-bottom: 1px solid #000 }
  #panel [role=alert] { background: ${PALETTE.timer}; color: ${PALETTE.background} }
  #panel [data-part=form] { overflow: auto; padding: 6px 10px 20px }
  #panel label { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 6px; margin: 4px 0 }
  #panel label > span { min-width: 92px }
  #panel :is(input:not([type=checkbox]), select, textarea) { flex: 1; width: 0; padding: 3px 5px; font: inherit }
  #panel label > textarea[name] { flex-basis: 100%; field-sizing: content; min-height: 2em; resize: vertical }
  #panel fieldset { min-width: 0; margin: 8px 0; padding: 4px 8px 8px; border: 1px solid #555 }
  #panel summary { margin: 6px 0; cursor: pointer }
  #panel details > :not(summary) { margin-left: 10px }
  #panel button { margin: 2px; padding: 2px 7px; font: inherit }
  #panel .row { display: flex; flex-wrap: wrap; align-items: center }
  #panel .row > :first-child { flex: 1 }
  #panel .row > div { flex-basis: 100%; margin-bottom: 6px; padding-left: 8px; border-left: 2px solid #555 }`;

interface PanelProps extends SavedPropsState {
  fileName: string;
  descriptions?: CheckedDescriptions;
  /** The acts that the preview plays. The form lists them until the author sets `acts`. */
  playingActs: string[];
  edit: (changes: RawProps) => void;
}

function Banner({ fileName, base, form, error, backupName, descriptions, edit }: PanelProps) {
  const isSaved = isSameJson(base, form);
  const { leftOut = [], writtenFor = {} } = descriptions ?? {};
  // A description with no digest counts as just typed, so it then gets the digests of the files in view.
  const confirm = (name: string) => edit({ writtenFor: { ...writtenFor, [name]: undefined } });
  return (
    <div data-part="banner">
      {!error && <p>{isSaved ? `Every edit is saved in ${fileName}.` : 'Saving…'}</p>}
      {error && (
        <p role="alert">
          {isSaved ? 'Edits cannot be saved now.' : 'Your edits are not saved.'} {error}{' '}
          {!isSaved && 'This browser keeps them, and saves them once that is mended.'}
        </p>
      )}
      {backupName && (
        <p role="alert">The form replaced an edit in the file. That version is kept as {backupName}.</p>
      )}
      {leftOut.map((name) => (
        <p key={name} role="alert">
          {name} was written for other files, and is left out.{' '}
          <button onClick={() => confirm(name)}>Use {name} for these</button>
        </p>
      ))}
    </div>
  );
}

export function StudioPanel(panel: PanelProps) {
  const { form, playingActs, edit } = panel;
  function change(name: string, value: unknown) {
    // A new measurement is not the first half of the old pair.
    const endOfPair = name === 'timings' && { versus: undefined };
    const namesFile = ['timings', 'versus', 'series'].includes(name);
    const resets = namesFile && resetConflictingProps({ [name]: value }, form ?? {});
    edit({ ...endOfPair, ...resets, [name]: value });
  }
  return createPortal(
    // Studio's shortcuts and its selection must not react to what is done here.
    <aside
      id="panel"
      onKeyDown={(event) => event.stopPropagation()}
      onPointerDown={(event) => event.stopPropagation()}
    >
      <style>{STYLE}</style>
      <Banner {...panel} />
      {form && (
        <div data-part="form">
          <Fields
            path=""
            schema={studioFormSchema}
            value={{ ...form, acts: form.acts ?? playingActs }}
            onChange={change}
          />
          {form.acts !== undefined && (
            <button onClick={() => edit({ acts: undefined })}>
              Remove the cards, and play the film's own acts
            </button>
          )}
        </div>
      )}
    </aside>,
    document.body,
  );
}
