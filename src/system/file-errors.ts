// Turns the errors of the file system into plain messages, such as "Cannot write a.json: the disk is full."
import { ExpectedError, getErrorMessage } from '../common/errors';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder, not a file',
  ENOTDIR: 'a part of that path is a file, not a folder',
  EEXIST: 'a part of that path is a file, not a folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied, or another program holds it open',
  EBUSY: 'another program holds it open',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
};

export function getErrorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

export function createIoError(action: 'read' | 'write', path: string, error: unknown): ExpectedError {
  return new ExpectedError(
    `Cannot ${action} ${path}: ${CAUSES[getErrorCode(error) ?? ''] ?? getErrorMessage(error)}.`,
  );
}

/** Runs `write`. If it fails, the error says that `path` cannot be written, and why. */
export function explainWriteErrors<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw createIoError('write', path, error);
  }
}
