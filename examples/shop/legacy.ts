// The shop in the legacy form: a source with subsources.
import { App } from 'cdktf';
import { PostgresSource, Subsource } from 'headwater';
import { Shop } from './shop';

const app = new App();
const shop = new Shop(app);

const source = new PostgresSource(shop, 'shop_source', {
  cluster: shop.cluster,
  connection: shop.connection,
  publication: 'shop',
});

new Subsource(shop, 'customers', { source, excludeColumns: ['password_hash'] });
new Subsource(shop, 'orders', { source, textColumns: ['state'] });

app.synth();
