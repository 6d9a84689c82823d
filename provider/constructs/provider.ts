import { realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { App, TerraformProvider, type TerraformStack, Token } from 'cdktf';
import { addCustomSynthesis } from 'cdktf/lib/synthesize/synthesizer';
import type { Construct } from 'constructs';
import { type Name, formatName } from '../../core/model';
import { PROVIDER_SOURCE, PROVIDER_VERSION, installIntoStack } from '../install';
import { type Values, formatProblem, providerBlock } from '../schema';
import type { Plain } from '../schema/values';
import { hclFragment } from './hcl';
import { Inventory } from './inventory';
import type { AttributeProps } from './prop-types';
import { PropReader, inPropNames } from './props';
import { reportAtSynth } from './report';
import { Source } from './sources';
import { literally, withUnknowns } from './tokens';

export type MaterializeProviderProps = Omit<
  AttributeProps<typeof providerBlock>,
  'projectDir' | 'declaredNames' | 'declaredExports'
> & {
  /** Tells it from another provider in the stack. Resources choose it with their `provider`. */
  readonly alias?: string;
};

/** A path from the folder that Terraform runs a stack in, so that what is synthesized names no machine. */
export function fromStack(stack: TerraformStack, path: string): string {
  return relative(stackFolder(stack), resolve(path));
}

const stackFolder = (stack: TerraformStack): string =>
  join(realpathSync(App.of(stack).outdir), 'stacks', stack.node.id);

/** Says where Materialize is. Declare it before the resources: its `database` is their default. */
export class MaterializeProvider extends TerraformProvider {
  /** @internal */
  readonly database: string | undefined;
  /** @internal */
  readonly searchPath: readonly string[] | undefined;
  readonly #alias: string | undefined;
  readonly #given: Plain;
  readonly #inventory: Inventory;

  constructor(scope: Construct, id: string, { alias, ...props }: MaterializeProviderProps = {}) {
    super(scope, id, {
      terraformResourceType: providerBlock.type,
      terraformProviderSource: PROVIDER_SOURCE,
      terraformGeneratorMetadata: { providerName: providerBlock.type, providerVersion: PROVIDER_VERSION },
    });
    const inventory = Inventory.of(this, alias);
    const reader = new PropReader(inventory.database);
    this.#alias = alias;
    this.#inventory = inventory;
    this.#given = reader.read(providerBlock.block, props);
    this.database = props.database;
    this.searchPath = props.options?.search_path
      ?.split(',')
      .map((schema) => schema.trim().replace(/^"|"$/g, ''));

    const invalid = providerBlock.validate(withUnknowns(this.#given) as Values);
    const problems = [
      ...reader.problems,
      ...invalid.map((problem) => inPropNames(providerBlock.block, problem)),
    ].map(formatProblem);
    if (inventory.provider)
      problems.push(`${inventory.provider.node.path} is a provider too. Give one of them an \`alias\``);
    if (inventory.resources.length > 0 && (props.database ?? inventory.database) !== inventory.database) {
      problems.push('sets `database` after resources took their default. Declare the provider first');
    }
    inventory.provider = this;
    reportAtSynth(this.cdktfStack, () => problems.map((problem) => [this, problem]));
    addCustomSynthesis(this, { onSynthesize: () => this.#install() });
  }

  override get alias(): string | undefined {
    return this.#alias;
  }

  /** @internal Where the server is, without what the stack declares. */
  settings(): Plain {
    return { ...this.#given, project_dir: fromStack(this.cdktfStack, '.') };
  }

  /** Not through `synthesizeAttributes`, whose keys cdktf respells, those of maps included. */
  override toTerraform(): object {
    const { resources } = this.#inventory;
    const names = resources
      .flatMap((resource) => resource.declares().map(({ name }) => name))
      .filter((name) => this.#canName(name));
    const exports = resources
      .filter((source) => source instanceof Source && source.isFoundThroughTables())
      .flatMap(({ nameParts: source }) =>
        this.#inventory.tablesOf(source).map(({ nameParts }) => [nameParts, source]),
      )
      .filter((pair) => pair.every((name) => this.#canName(name)))
      .map((pair) => pair.map(formatName));
    const own = literally({
      ...this.settings(),
      declared_names: [...new Set(names.map(formatName))].sort(),
      declared_exports: exports.length > 0 ? (Object.fromEntries(exports) as Plain) : undefined,
    });
    const fragment = super.toTerraform() as { provider: { materialize: [object] } };
    return { ...fragment, provider: { materialize: [{ ...own, ...fragment.provider.materialize[0] }] } };
  }

  override toHclTerraform(): object {
    return hclFragment(this, this.toTerraform());
  }

  /** A part that Terraform computes may come from a resource, which the provider's block must not wait for. */
  #canName(name: Name): boolean {
    return name.every((part) => part === this.database || !Token.isUnresolved(part));
  }

  #install(): void {
    const required = this.cdktfStack
      .allProviders()
      .map(({ terraformProviderSource: source, terraformGeneratorMetadata: made }) => ({
        source,
        version: made?.providerVersion ?? made?.providerVersionConstraint,
      }));
    installIntoStack(stackFolder(this.cdktfStack), required);
  }
}
