import type { CommandModule, InferredOptionTypes } from 'yargs';
import { HeadwaterError } from '../../core/errors';
import { CAPTURE_OPTIONS, JSON_OPTION, TARGET_OPTIONS } from '../options';
import { printJson } from '../terminal';

const OPTIONS = {
  url: TARGET_OPTIONS.url,
  dir: { type: 'string', requiresArg: true, describe: 'The folder of the new sandbox' },
  ...CAPTURE_OPTIONS,
  ...JSON_OPTION,
} as const;

export const sandboxCloneCommand: CommandModule<object, InferredOptionTypes<typeof OPTIONS>> = {
  command: 'clone',
  describe: "Copy a server's catalog, without rows or secret values, into a new sandbox",
  builder: OPTIONS,
  async handler(flags) {
    const { dir, saveCapture } = flags;
    if (!dir && !saveCapture)
      throw new HeadwaterError(
        'Name the folder of the new sandbox with --dir, or a file with --save-capture.',
      );
    if (flags.url === undefined && flags.capture === undefined && !process.env.HEADWATER_URL)
      throw new HeadwaterError(
        'Name what to clone: a server with --url or HEADWATER_URL, or a file with --capture.',
      );
    const { cloneCapture, obtainCapture } = await import('../../workflows/clone/clone.js');
    const { shellWord } = await import('../../core/plan/checks/consent.js');
    const { printable } = await import('../../core/printable.js');

    const capture = await obtainCapture({ ...flags, onTarget: console.error });
    if (saveCapture)
      console.error(
        `Saved the capture. To preview it: headwater migrate preview --capture ${shellWord(saveCapture)}`,
      );
    const opaque = dir ? await cloneCapture(capture, dir) : undefined;
    const objects = capture.relations.mz_objects.length;
    if (flags.json) {
      printJson({ formatVersion: 1, server: capture.server, objects, dir, opaque });
      return;
    }
    if (!opaque) return;

    console.log(
      `Cloned ${objects} objects of ${printable(capture.server.address)}, without rows or secret values.`,
    );
    if (opaque.length > 0)
      console.log('\nThese are opaque: they are listed and can be dropped, but are not understood.');
    for (const { type, name, reason } of opaque) console.log(printable(`  ${type} ${name}: ${reason}`));
    console.log(
      `\nTo start it: headwater sandbox start --dir ${shellWord(dir ?? '')} --server-version ${capture.server.version}`,
    );
  },
};
