import { Fn, type IResolvable, TerraformDataSource, type TerraformMetaArguments, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { type DataSourceDescription, formatProblem, type Values } from '../schema';
import { DATA_SOURCES } from '../schema/listings';
import type { Plain } from '../schema/values';
import { hclFragment } from './hcl';
import { Inventory } from './inventory';
import { inPropNames, PropReader } from './props';
import { reportAtSynth } from './report';
import { literally, withUnknowns } from './tokens';

export type DataSourceOptions = Pick<TerraformMetaArguments, 'dependsOn' | 'provider'>;

/** Any data source of the provider. Terraform reads it, so its values are tokens. */
export abstract class MaterializeDataSource extends TerraformDataSource {
  readonly #description: DataSourceDescription;
  readonly #given: Plain;

  protected constructor(
    scope: Construct,
    id: string,
    type: string,
    { dependsOn, provider, ...props }: DataSourceOptions,
  ) {
    super(scope, id, { terraformResourceType: `materialize_${type}`, dependsOn, provider });
    const description = DATA_SOURCES.find((known) => known.type === this.terraformResourceType);
    if (!description) throw new Error(`the provider has no data source ${type}`);
    const { block } = description;
    const { database } = Inventory.of(this, provider?.alias);
    const reader = new PropReader(database);
    const given = reader.read(block, props);
    this.#description = description;
    this.#given = { ...('schema_name' in given && { database_name: database }), ...given };
    const invalid = description.validate(withUnknowns(this.#given) as Values);
    const problems = [...reader.problems, ...invalid.map((problem) => inPropNames(block, problem))];
    reportAtSynth(this.cdktfStack, () => problems.map((problem) => [this, formatProblem(problem)]));
  }

  protected override synthesizeAttributes(): Plain {
    return literally(this.#given);
  }

  override toHclTerraform(): object {
    return hclFragment(this, this.toTerraform() as object, this.#description.block);
  }
}

/** A data source that lists objects. `Field` is what is known of each, under Terraform's names. */
export abstract class Listing<Field extends string> extends MaterializeDataSource {
  readonly #list: string;

  protected constructor(scope: Construct, id: string, type: string, list: string, props: DataSourceOptions) {
    super(scope, id, type, props);
    this.#list = list;
  }

  /** The whole list, for an output, a `TerraformIterator` or a function. */
  get all(): IResolvable {
    return this.interpolationForAttribute(this.#list);
  }

  get names(): string[] {
    return Token.asList(Fn.lookupNested(this.all, ['*', 'name']));
  }

  /** One field of one entry. */
  get(index: number, field: Field): string {
    return Token.asString(Fn.lookupNested(this.all, [index, field]));
  }
}
