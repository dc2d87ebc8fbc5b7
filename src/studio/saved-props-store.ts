// Keeps Studio's form and the saved file in step. A file that cannot be read is never written: the edits wait,
// also across a reload of the page, and are merged into it once it is mended.
import { staticFile } from 'remotion';
import { ExpectedError, getErrorMessage } from '../common/errors';
import type { RawProps } from '../props/props';
import { isSameJson, mergeEdits } from './merge-edits';
import { readSavedProps } from '../video/metadata';
import { isStudioServing, POLL_MS, type PublicFolder } from '../video/public-files';
import { SAVED_FILE } from '../saved-props/saved-defaults';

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
  fault?: string;
  /** The copy of a file in which the form has replaced an edit made by hand. */
  keptCopy?: string;
}

export class SavedPropsStore {
  /** The address differs for each public folder. */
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
    this.schedule(0);
    return () => clearTimeout(this.timer);
  };

  /** An undefined value, at any depth, clears its key. */
  readonly edit = (changes: RawProps) => {
    this.update({ form: JSON.parse(JSON.stringify({ ...this.state.form, ...changes })) as RawProps });
    this.schedule(PAUSE_MS);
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

  private schedule(delay: number): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      this.timer = undefined;
      this.syncing = this.syncing.then(async () => {
        const fault = await this.sync().then(() => undefined, getErrorMessage);
        this.update({ fault, previewed: this.state.form });
        if (this.timer === undefined) this.schedule(POLL_MS);
      });
    }, delay);
  }

  private async sync(): Promise<void> {
    if (!(await isStudioServing().catch(() => false))) throw new ExpectedError('Studio is not running.');
    const { writeStaticFile } = await import('@remotion/studio');
    const { props: file, bytes } = await readSavedProps(this.rootDefaults, this.folder);
    const conflicts: true[] = [];
    mergeEdits(this.state.base, this.state.form, file, () => void conflicts.push(true));
    if (bytes && conflicts.length > 0) {
      const keptCopy = SAVED_FILE.replace('.json', `.${new Date().toISOString().replaceAll(':', '-')}.json`);
      await writeStaticFile({ filePath: keptCopy, contents: bytes.buffer });
      this.update({ keptCopy });
    }
    const form = mergeEdits(this.state.base, this.state.form, file) as RawProps;
    this.update({ base: file, form });
    if (isSameJson(form, file)) return;
    await writeStaticFile({ filePath: SAVED_FILE, contents: `${JSON.stringify(form, null, 2)}\n` });
    this.update({ base: form });
  }
}
