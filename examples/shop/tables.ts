// The same shop with tables. Going from legacy.ts to this sends no DDL.
import { App } from 'cdktf';
import { PostgresSource, SourceTable } from 'headwater';
import { Shop } from './shop';

const app = new App();
const shop = new Shop(app);

const source = new PostgresSource(shop, 'shop_source', {
  cluster: shop.cluster,
  connection: shop.connection,
  publication: 'shop',
  tables: [],
});

new SourceTable(shop, 'customers', { source, excludeColumns: ['password_hash'] });
new SourceTable(shop, 'orders', { source, textColumns: ['state'] });

app.synth();
