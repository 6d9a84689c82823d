import type { Construct } from 'constructs';
import * as kinds from '../schema/kinds';
import type { PropsOf } from './prop-types';
import { MaterializeResource } from './resource';

abstract class Webhook extends MaterializeResource {
  /** Where to send requests. */
  get url(): string {
    return this.getStringAttribute('url');
  }

  /** The two forms are two types in Terraform, so each takes over the other's address. */
  protected override earlierAddresses(): string[] {
    const other = this.description === kinds.webhookTable ? kinds.webhookSource : kinds.webhookTable;
    return [...super.earlierAddresses(), `${other.type}.${this.friendlyUniqueId}`];
  }
}

export class WebhookSource extends Webhook {
  constructor(scope: Construct, id: string, props: PropsOf<typeof kinds.webhookSource>) {
    super(scope, id, kinds.webhookSource, props);
  }
}

export class WebhookTable extends Webhook {
  constructor(scope: Construct, id: string, props: PropsOf<typeof kinds.webhookTable>) {
    super(scope, id, kinds.webhookTable, props);
  }
}
