import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import {
  Cluster,
  Index,
  MaterializeProvider,
  MaterializedView,
  MaterializedViewGrant,
  PostgresConnection,
  Role,
  Secret,
} from 'headwater';

/** All of the shop but its source and tables, which legacy.ts, tables.ts and refunds.ts each declare their way. */
export class Shop extends TerraformStack {
  readonly cluster: Cluster;
  readonly connection: PostgresConnection;

  constructor(scope: Construct) {
    super(scope, 'shop');

    // For a real server, give `host`, `username` and `password` (or MZ_HOST, …) in place of these two.
    new MaterializeProvider(this, 'materialize', {
      sandbox: true,
      sandboxUpstreams: { 'db.shop.example': 'examples/shop/upstream' },
    });

    this.cluster = new Cluster(this, 'shop', { size: '25cc' });

    this.connection = new PostgresConnection(this, 'shop_db', {
      host: 'db.shop.example',
      database: 'shop',
      user: 'materialize',
      // Fixtures ask for no password. Leave `value` out, and it is read from TF_VAR_shop_db_password.
      password: new Secret(this, 'shop_db_password', { value: 'unused' }),
    });

    const revenue = new MaterializedView(this, 'revenue', {
      cluster: this.cluster,
      statement: `
        SELECT customers.name AS customer, sum(orders.total) AS revenue
        FROM orders JOIN customers ON customers.id = orders.customer_id
        WHERE orders.state = 'paid'
        GROUP BY customers.name`,
    });

    new Index(this, 'revenue_by_customer', { on: revenue, keys: ['customer'], cluster: this.cluster });

    new MaterializedViewGrant(this, 'analysts_read_revenue', {
      role: new Role(this, 'analysts'),
      privilege: 'SELECT',
      materializedView: revenue,
    });
  }
}
