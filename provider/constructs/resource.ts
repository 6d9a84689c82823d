import { TerraformResource, TerraformStack, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { type Address, type Name, item, lastPart } from '../../core/model';
import { SqlSyntaxError, quoteName } from '../../core/sql';
import { type Problem, type ResourceDescription, type Values, formatProblem } from '../schema';
import { completeName } from '../schema/names';
import type { Plain } from '../schema/values';
import { hclFragment } from './hcl';
import { addressIn, identityOf, logicalId, mentionedIn, writtenReferences } from './identity';
import { Inventory } from './inventory';
import type { Named, PropsOf, ResourceOptions } from './prop-types';
import { PropReader, inPropNames } from './props';
import { literally, withUnknowns } from './tokens';

/**
 * Any resource of the provider. Its address in Terraform comes from its name in Materialize, so it may move
 * within the stack freely. In a template string it is its quoted name, ready for SQL.
 */
export class MaterializeResource extends TerraformResource implements Named {
  readonly nameParts: Name;
  /** @internal */
  readonly inventory: Inventory;
  readonly #given: Plain;
  readonly #movedFrom: readonly string[];
  readonly #problems: Problem[];
  #written?: readonly Name[];

  constructor(
    scope: Construct,
    id: string,
    /** @internal */
    readonly description: ResourceDescription,
    {
      dependsOn,
      lifecycle,
      provider,
      movedFrom = [],
      ...props
    }: ResourceOptions & { readonly name?: string },
  ) {
    super(scope, id, { terraformResourceType: description.type, dependsOn, lifecycle, provider });
    this.inventory = Inventory.of(this, provider?.alias);
    const reader = new PropReader(this.inventory.database);
    const name = description.block.attributes.name?.required ? (props.name ?? id) : props.name;
    this.#given = reader.read(description.block, { ...props, name });
    this.#problems = reader.problems;
    this.#movedFrom = [movedFrom].flat();
    this.nameParts = identityOf(description, this.#given);
    if (!Token.isUnresolved(this.name)) this.overrideLogicalId(this.logicalIdOf(this.nameParts));

    for (const stack of [...reader.constructs].map((construct) => TerraformStack.of(construct))) {
      if (stack !== this.cdktfStack) this.cdktfStack.addDependency(stack);
    }
    this.inventory.add(this);
  }

  get name(): string {
    return lastPart(this.nameParts);
  }

  /** The whole name, quoted for SQL. */
  get qualifiedName(): string {
    return quoteName(this.nameParts);
  }

  override toString(): string {
    return this.qualifiedName;
  }

  /** @internal */
  get terraformAddress(): string {
    return `${this.terraformResourceType}.${this.friendlyUniqueId}`;
  }

  /** @internal */
  attributes(): Plain {
    return this.#given;
  }

  /** @internal The objects that it creates. */
  declares(): Address[] {
    return [addressIn(this.description, this.nameParts) ?? []].flat();
  }

  /** @internal Objects that may come with it, though it does not name them. */
  mayCreate(): Address[] {
    return [];
  }

  /** @internal The objects that must exist before it. */
  needs(): Address[] {
    const written = this.#references().map((name) => item(this.inventory.resolve(name)));
    return [...mentionedIn(this.description.block, this.attributes()), ...written];
  }

  /** @internal */
  problems(): string[] {
    const { block } = this.description;
    const invalid = this.description.validate(withUnknowns(this.attributes()) as Values);
    if (invalid.length === 0) this.#references();
    return [...this.#problems, ...invalid.map((problem) => inPropNames(block, problem))].map(formatProblem);
  }

  override toTerraform(): object {
    const fragment = super.toTerraform() as { moved?: object[] };
    // Terraform takes one move to an address, so earlier addresses form a chain.
    const earlier = new Set(this.earlierAddresses().filter((address) => !this.inventory.holds(address)));
    const chain = [...earlier, this.terraformAddress];
    const moved = [
      ...(fragment.moved ?? []),
      ...[...earlier].map((from, index) => ({ from, to: chain[index + 1] })),
    ];
    return { ...fragment, moved: moved.length > 0 ? moved : undefined };
  }

  override toHclTerraform(): object {
    return hclFragment(this, this.toTerraform(), this.description.block);
  }

  override get terraformMetaArguments(): Record<string, unknown> {
    const inputs = this.inventory.inputsOf(this).map(({ terraformAddress }) => terraformAddress);
    const dependsOn = [...(this.dependsOn ?? []), ...inputs.sort()];
    return { ...super.terraformMetaArguments, dependsOn: dependsOn.length > 0 ? dependsOn : undefined };
  }

  protected override synthesizeAttributes(): Plain {
    return literally(this.attributes());
  }

  /** Where a state may hold this object from before, oldest first. */
  protected earlierAddresses(): string[] {
    const type = this.terraformResourceType;
    const moved = this.#movedFrom.map((address) => (address.includes('.') ? address : `${type}.${address}`));
    const { renamed_from: renamed } = this.#given;
    if (
      typeof renamed !== 'string' ||
      this.description.validate(withUnknowns(this.#given) as Values).length > 0
    )
      return moved;
    return Token.isUnresolved(renamed)
      ? moved
      : [...moved, `${type}.${this.logicalIdOf(completeName(renamed, this.nameParts))}`];
  }

  protected logicalIdOf(name: Name): string {
    return logicalId([...[this.inventory.alias ?? []].flat(), ...name]);
  }

  #references(): readonly Name[] {
    try {
      this.#written ??= writtenReferences(this.description.block, this.#given);
    } catch (error) {
      if (!(error instanceof SqlSyntaxError)) throw error;
      const { statement } = this.#given;
      if (typeof statement === 'string')
        this.#problems.push({ path: ['statement'], message: syntaxMessage(statement, error) });
      this.#written = [];
    }
    return this.#written;
  }
}

function syntaxMessage(statement: string, { message, offset }: SqlSyntaxError): string {
  if (!Token.isUnresolved(statement))
    return `${message}, on line ${statement.slice(0, offset).split('\n').length}`;
  return `${message}. A Terraform value may stand in it for a name, or inside quotes`;
}

/** Props may be left out altogether where none is required. */
export type Arguments<Props> = object extends Props ? [props?: Props] : [props: Props];

export type ResourceClass<Props> = new (
  scope: Construct,
  id: string,
  ...props: Arguments<Props>
) => MaterializeResource;

export function constructFor<Described extends ResourceDescription>(
  description: Described,
): ResourceClass<PropsOf<Described>> {
  return class extends MaterializeResource {
    constructor(scope: Construct, id: string, props: object = {}) {
      super(scope, id, description, props);
    }
  };
}
