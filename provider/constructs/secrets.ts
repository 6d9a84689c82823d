import { TerraformVariable, Token } from 'cdktf';
import type { Construct } from 'constructs';
import * as kinds from '../schema/kinds';
import type { Plain } from '../schema/values';
import type { PropsOf } from './prop-types';
import { MaterializeResource } from './resource';

export type SecretProps = PropsOf<typeof kinds.secret> & {
  /** The Terraform variable to declare where no value is given. If omitted, the secret's name. */
  readonly variable?: string;
};

/**
 * With no value given, it comes from an ephemeral Terraform variable (`TF_VAR_<name>`) through a write-only
 * attribute, and so is in no file, plan or state. Raise `valueWoVersion` to rotate it.
 */
export class Secret extends MaterializeResource {
  readonly #variable: TerraformVariable | undefined;

  constructor(scope: Construct, id: string, { variable, ...props }: SecretProps = {}) {
    // `value: process.env.UNSET` is a mistake to report, and not a wish for a variable.
    const given = 'value' in props || 'valueWo' in props;
    super(scope, id, kinds.secret, {
      ...((!given || props.valueWo !== undefined) && { valueWoVersion: 1 }),
      ...props,
    });
    if (given) return;
    const description = `The value of the secret at ${this.node.path}.`;
    this.#variable = new TerraformVariable(this, 'value', { type: 'string', sensitive: true, description });
    this.#variable.addOverride('ephemeral', true);
    // Most plans send no value, and so need none.
    this.#variable.addOverride('default', null);
    this.#variable.overrideLogicalId(variable ?? this.#variableName());
  }

  /** @internal */
  override attributes(): Plain {
    return { ...super.attributes(), ...(this.#variable && { value_wo: this.#variable.stringValue }) };
  }

  /** Outside the default schema the name is qualified, so that two secrets never share a variable. */
  #variableName(): string {
    const [database, schema] = this.nameParts;
    const skipped = database === this.inventory.database ? (schema === 'public' ? 2 : 1) : 0;
    const parts = [this.inventory.alias ?? [], this.nameParts.slice(skipped)].flat();
    if (parts.some((part) => Token.isUnresolved(part))) return `${this.friendlyUniqueId}_value`;
    return parts.join('__').replace(/\W|^(?=\d)/g, '_');
  }
}
