import { HeadwaterError } from './errors';

const NO_ROOM = 'Free some space, and run the command again.';
const NO_ACCESS = 'Check its owner and permissions, and those of its folder.';

/** What went wrong and what to do, by the operating system's code. */
const CAUSES: Readonly<Record<string, readonly [cause: string, advice: string]>> = {
  ENOSPC: ['the disk is full', NO_ROOM],
  EDQUOT: ['the disk quota is used up', NO_ROOM],
  EFBIG: ['the file would pass the size limit', 'Raise the limit (ulimit -f).'],
  EACCES: ['permission is denied', NO_ACCESS],
  EPERM: ['permission is denied', NO_ACCESS],
  EROFS: ['the file system is read-only', 'Work in a folder that can be written.'],
  EISDIR: ['it is a folder', 'Move it out of the way.'],
  EEXIST: ['a file is in the way', 'Move it out of the way.'],
  ENOTDIR: ['part of that path is a file', 'Move it out of the way.'],
  EMFILE: ['too many files are open', 'Raise the limit (ulimit -n).'],
};

/** A failure of the machine is no bug of ours, so it becomes a message for the user. Any other stays as it is. */
export function explainSystemError(error: unknown): unknown {
  const { code = '', syscall, path } = (error ?? {}) as Partial<NodeJS.ErrnoException>;
  const known = syscall !== undefined && CAUSES[code];
  if (!known) return error;
  const [cause, advice] = known;
  const attempt = path === undefined ? `Could not ${syscall}` : `Could not use ${path}`;
  return new HeadwaterError(`${attempt}: ${cause}. ${advice}`, { cause: error });
}
