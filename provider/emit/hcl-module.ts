import { join, posix } from 'node:path';
import { applyEdits, type Draft, type Edit, Labels, Unrewritable } from '../../core/emit';
import { type HclNode, itemsOf, labelsOf, parseHcl } from '../stack/hcl-tree';
import { configurationFiles } from '../stack/workspace';
import { literalOf } from './hcl-editing';

export interface HclFile {
  readonly path: string;
  readonly text: string;
  readonly tree: HclNode;
}

export interface Found extends HclFile {
  readonly block: HclNode;
}

const KEY = String.raw`\[(?:"(?:[^"\\]|\\.)*"|\d+)\]`;
const ADDRESS = new RegExp(String.raw`^((?:module\.[^.[]+(?:${KEY})?\.)*)([^.]+)\.([^.[]+)(${KEY})?$`);

/** The parts of an instance's address. `prefix` is empty, or ends in a dot. */
export function splitAddress(address = ''): { prefix: string; type: string; label: string; key?: string } {
  const [, prefix = '', type = '', label = '', key] = ADDRESS.exec(address) ?? [];
  return { prefix, type, label, key };
}

/** The files of one Terraform module, as a draft has them. */
export class HclModule {
  readonly #parsed = new Map<string, HclFile>();

  constructor(
    private readonly root: string,
    /** Relative to the root. */
    readonly folder: string,
    private readonly draft: Draft,
  ) {}

  async files(): Promise<HclFile[]> {
    const names = configurationFiles(join(this.root, this.folder)).filter((name) => !name.endsWith('.json'));
    for (const path of names.sort().map((name) => posix.join(this.folder, name))) {
      const text = this.draft.read(path);
      if (this.#parsed.get(path)?.text !== text)
        this.#parsed.set(path, { path, text, tree: await parseHcl(text) });
    }
    return [...this.#parsed.values()];
  }

  /** The top-level blocks of a kind whose labels start with these. */
  async blocks(kind: string, ...labels: readonly string[]): Promise<Found[]> {
    return (await this.files()).flatMap((file) =>
      itemsOf(file.tree, kind)
        .filter((block) => labels.every((label, index) => labelsOf(block)[index] === label))
        .map((block) => ({ ...file, block })),
    );
  }

  edit({ path, text }: HclFile, edits: readonly Edit[]): void {
    this.draft.update(path, applyEdits(text, edits));
  }

  /** For each resource type, the labels that are free. */
  async labels(): Promise<(type: string) => Labels> {
    const taken = (await this.blocks('resource')).map(({ block }) => labelsOf(block));
    const byType = new Map<string, Labels>();
    return (type) => {
      const labels =
        byType.get(type) ?? new Labels(taken.flatMap(([own, label = '']) => (own === type ? label : [])));
      byType.set(type, labels);
      return labels;
    };
  }

  /** The module that an address's prefix leads to. */
  async descend(prefix: string): Promise<HclModule> {
    const [step, name = ''] = new RegExp(String.raw`^module\.([^.[]+)(?:${KEY})?\.`).exec(prefix) ?? [];
    if (step === undefined) return this;
    const [call] = await this.blocks('module', name);
    const source = call && literalOf(call.block, 'source');
    if (!source || !/^\.\.?\//.test(source))
      throw new Unrewritable(`module ${name} is not in a local folder`);
    return new HclModule(this.root, posix.join(this.folder, source, '.'), this.draft).descend(
      prefix.slice(step.length),
    );
  }
}
