// Watches Studio's saves of the form. Remotion does not document them, so check this after an upgrade.
import { useEffect, useState } from 'react';
import { messageOf } from '../common/errors';

/** The server sends each save back into the form, at about the time of its reply but by another connection. */
const ECHO_MS = 1000;

interface SaveReply {
  data?: { success: boolean; reason?: string };
  error?: string;
}

/** Blanks the echo of each of these saves, which would undo the edits made since. Returns how to stop. */
function muteEchoes(saves: string[]): () => void {
  // Studio opens its connection before our code runs and keeps it private, so only its messages are in reach.
  const { prototype } = MessageEvent;
  const plain = Object.getOwnPropertyDescriptor(prototype, 'data') as PropertyDescriptor;
  function get(this: MessageEvent): unknown {
    const data: unknown = plain.get?.call(this);
    const isEcho =
      typeof data === 'string' && saves.some((it) => data.includes(`"currentDefaultProps":${it}`));
    return isEcho ? '{}' : data;
  }
  Object.defineProperty(prototype, 'data', { ...plain, get });
  return () => Object.defineProperty(prototype, 'data', plain);
}

/** Keeps a save from undoing later edits, and tells why the last one failed. Studio says so for two seconds only. */
export function useSaves(): { fault: string | undefined } {
  const [fault, setFault] = useState<string>();
  useEffect(() => {
    const recentSaves: string[] = [];
    const unmute = muteEchoes(recentSaves);
    const plainFetch = window.fetch.bind(window);
    window.fetch = (address, options) => {
      const response = plainFetch(address, options);
      if (address === '/api/update-default-props') {
        recentSaves.push((JSON.parse(options?.body as string) as { defaultProps: string }).defaultProps);
        void response
          .then((reply) => reply.clone().json() as Promise<SaveReply>)
          .then(({ data, error }) => (data?.success ? undefined : (data?.reason ?? error)), messageOf)
          .then(setFault)
          .then(() => setTimeout(() => recentSaves.shift(), ECHO_MS));
      }
      return response;
    };
    return () => {
      window.fetch = plainFetch;
      unmute();
    };
  }, []);
  return { fault };
}
