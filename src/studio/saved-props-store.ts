// Keeps Studio's form and the saved file in step. A file that cannot be read, such as one with a typo, is never
// overwritten. The edits wait in the browser's storage, and are merged into the file once it has been mended.
import { staticFile } from 'remotion';
import { ExpectedError, getErrorMessage } from '../common/errors';
import type { RawProps } from '../props/props';
import { SAVED_FILE } from '../saved-props/known-files';
import { readSavedProps } from '../video/metadata';
import type { PublicFolder } from '../video/public-files';
import { isSameJson, mergeEdits } from './merge-edits';
import { isStudioServing, POLL_MS } from './watch-files';

/** A pause in typing this long starts a save and a new preview. */
const PAUSE_MS = 200;

export interface SavedPropsState {
  /** What the file held when it was last read or written. */
  base?: RawProps;
  /** What the form holds. It is undefined until the file has been read once. */
  form?: RawProps;
  /** The form as of the last pause in typing. */
  previewed?: RawProps;
  /** Why the file cannot be read or written. */
  error?: string;
  /** The name of the file's backup, if the form has overwritten an edit that was made by hand. */
  backupName?: string;
}

/** A store for React's `useSyncExternalStore`. */
export class SavedPropsStore {
  /** The file's URL differs for each public folder, so two projects on one port do not share their unsaved edits. */
  private readonly storageKey = `unsaved ${staticFile(SAVED_FILE)}`;
  private state = JSON.parse(localStorage.getItem(this.storageKey) ?? '{}') as SavedPropsState;
  private notify = () => {};
  private timer?: number;
  private syncing = Promise.resolve();

  constructor(
    private readonly rootDefaults: RawProps,
    private readonly folder: PublicFolder,
  ) {}

  readonly getState = () => this.state;

  readonly subscribe = (notify: () => void) => {
    this.notify = notify;
    this.scheduleSync(0);
    return () => clearTimeout(this.timer);
  };

  /** An undefined value, at any depth, clears its key. */
  readonly edit = (changes: RawProps) => {
    this.update({ form: JSON.parse(JSON.stringify({ ...this.state.form, ...changes })) as RawProps });
    this.scheduleSync(PAUSE_MS);
  };

  private update(changes: SavedPropsState): void {
    const changed = Object.entries(changes).filter(
      ([key, value]) => !isSameJson(value, this.state[key as keyof SavedPropsState]),
    );
    if (changed.length === 0) return;
    this.state = { ...this.state, ...Object.fromEntries(changed) };
    this.notify();
    const { base, form } = this.state;
    try {
      if (isSameJson(base, form)) localStorage.removeItem(this.storageKey);
      else localStorage.setItem(this.storageKey, JSON.stringify({ base, form }));
    } catch {
      // An inline measurement may be too large for the browser's storage. The save itself does not need it.
    }
  }

  /** Syncs after `delay`, and from then on regularly. Two syncs never run at the same time. */
  private scheduleSync(delay: number): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      this.timer = undefined;
      this.syncing = this.syncing.then(async () => {
        const error = await this.sync().then(() => undefined, getErrorMessage);
        this.update({ error, previewed: this.state.form });
        if (this.timer === undefined) this.scheduleSync(POLL_MS);
      });
    }, delay);
  }

  private async sync(): Promise<void> {
    if (!(await isStudioServing())) throw new ExpectedError('Studio is not running.');
    const { writeStaticFile } = await import('@remotion/studio');
    const { props: file, bytes } = await readSavedProps(this.rootDefaults, this.folder);
    if (bytes && mergeEdits(this.state.base, this.state.form, file).hasConflict) {
      const backupName = SAVED_FILE.replace(
        '.json',
        `.${new Date().toISOString().replaceAll(':', '-')}.json`,
      );
      await writeStaticFile({ filePath: backupName, contents: bytes.buffer });
      this.update({ backupName });
    }
    // The author may have typed more while the backup was written, so the merge is made afresh.
    const form = mergeEdits(this.state.base, this.state.form, file).merged as RawProps;
    this.update({ base: file, form });
    if (isSameJson(form, file)) return;
    await writeStaticFile({ filePath: SAVED_FILE, contents: `${JSON.stringify(form, null, 2)}\n` });
    this.update({ base: form });
  }
}
