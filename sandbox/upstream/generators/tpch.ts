import { optionNumber } from '../../catalog/options';
import { Dice, output, timestamp, type LoadGenerator, type Update } from './generator';

/** About 9,000 rows. A larger `SCALE FACTOR` is accepted, and gives the same. */
const MAX_SCALE = 0.001;

const NATIONS = {
  AFRICA: ['ALGERIA', 'ETHIOPIA', 'KENYA', 'MOROCCO', 'MOZAMBIQUE'],
  AMERICA: ['ARGENTINA', 'BRAZIL', 'CANADA', 'PERU', 'UNITED STATES'],
  ASIA: ['INDIA', 'INDONESIA', 'JAPAN', 'CHINA', 'VIETNAM'],
  EUROPE: ['FRANCE', 'GERMANY', 'ROMANIA', 'RUSSIA', 'UNITED KINGDOM'],
  'MIDDLE EAST': ['EGYPT', 'IRAN', 'IRAQ', 'JORDAN', 'SAUDI ARABIA'],
};
const SEGMENTS = ['AUTOMOBILE', 'BUILDING', 'FURNITURE', 'HOUSEHOLD', 'MACHINERY'];
const PRIORITIES = ['1-URGENT', '2-HIGH', '3-MEDIUM', '4-NOT SPECIFIED', '5-LOW'];
const MODES = ['AIR', 'FOB', 'MAIL', 'RAIL', 'REG AIR', 'SHIP', 'TRUCK'];
const INSTRUCTIONS = ['COLLECT COD', 'DELIVER IN PERSON', 'NONE', 'TAKE BACK RETURN'];
const TYPES = ['ECONOMY ANODIZED STEEL', 'MEDIUM POLISHED TIN', 'PROMO PLATED COPPER', 'SMALL BRUSHED BRASS'];
const CONTAINERS = ['SM CASE', 'MED BOX', 'LG PACK', 'JUMBO JAR'];
const COLOURS = ['almond', 'forest', 'green', 'ivory', 'navy', 'plum'];
const COMMENTS = ['as agreed', 'handle with care', 'repeat order', 'special requests'];

/** Days count from 1 January 1992. Lines shipped after this one are still open. */
const TODAY = 1263;

type Counts = Record<'suppliers' | 'parts' | 'customers' | 'orders', number>;

const date = (day: number): string => timestamp(Date.UTC(1992, 0, 1 + day)).slice(0, 10);
const money = (cents: number): string => (cents / 100).toFixed(2);
const numbered = (what: string, id: number): string => `${what}#${String(id).padStart(9, '0')}`;
const priceOf = (part: number): number => 90_000 + 100 * (part % 1000);
const supplierOf = (part: number, choice: number, counts: Counts): number =>
  ((part + choice) % counts.suppliers) + 1;
const suppliersPerPart = (counts: Counts): number => Math.min(4, counts.suppliers);

function party(what: string, id: number, dice: Dice): (string | number)[] {
  const nation = dice.between(0, 24);
  const phone = `${nation + 10}-555-555-${dice.between(1000, 9999)}`;
  return [
    id,
    numbered(what, id),
    `${id} Market Street`,
    nation,
    phone,
    money(dice.between(-99_999, 999_999)),
  ];
}

function* dimensions(counts: Counts): Iterable<Update> {
  const dice = new Dice(0);
  for (const [region, [name, nations]] of Object.entries(NATIONS).entries()) {
    yield ['region', [region, name, dice.pick(COMMENTS)], 1];
    for (const [index, nation] of nations.entries()) {
      yield ['nation', [region * 5 + index, nation, region, dice.pick(COMMENTS)], 1];
    }
  }
  for (let id = 1; id <= counts.suppliers; id++) {
    yield ['supplier', [...party('Supplier', id, dice), dice.pick(COMMENTS)], 1];
  }
  for (let id = 1; id <= counts.customers; id++) {
    yield ['customer', [...party('Customer', id, dice), dice.pick(SEGMENTS), dice.pick(COMMENTS)], 1];
  }
  for (let id = 1; id <= counts.parts; id++) {
    const maker = dice.between(1, 5);
    const names = [dice.pick(COLOURS), `Manufacturer#${maker}`, `Brand#${maker}${dice.between(1, 5)}`];
    const form = [dice.pick(TYPES), dice.between(1, 50), dice.pick(CONTAINERS)];
    yield ['part', [id, ...names, ...form, money(priceOf(id)), dice.pick(COMMENTS)], 1];
    for (let choice = 0; choice < suppliersPerPart(counts); choice++) {
      const stock = [dice.between(1, 9999), money(dice.between(100, 100_000))];
      yield ['partsupp', [id, supplierOf(id, choice, counts), ...stock, dice.pick(COMMENTS)], 1];
    }
  }
}

function* order(id: number, revision: number, counts: Counts, diff: 1 | -1): Iterable<Update> {
  const dice = new Dice(id, revision);
  const ordered = dice.between(0, 2400);
  const statuses = new Set<string>();
  let total = 0;
  for (let line = dice.between(1, 7); line > 0; line--) {
    const part = dice.between(1, counts.parts);
    const supplier = supplierOf(part, dice.between(0, suppliersPerPart(counts) - 1), counts);
    const [quantity, discount, tax] = [dice.between(1, 50), dice.between(0, 10), dice.between(0, 8)];
    const shipped = ordered + dice.between(1, 121);
    const received = shipped + dice.between(1, 30);
    const status = shipped > TODAY ? 'O' : 'F';
    statuses.add(status);
    total += Math.round((quantity * priceOf(part) * (100 - discount) * (100 + tax)) / 10_000);
    const amounts = [quantity * 100, quantity * priceOf(part), discount, tax].map(money);
    const flags = [received > TODAY ? 'N' : dice.pick(['A', 'R']), status];
    const dates = [shipped, ordered + dice.between(30, 90), received].map(date);
    const notes = [INSTRUCTIONS, MODES, COMMENTS].map((choices) => dice.pick(choices));
    yield ['lineitem', [id, part, supplier, line, ...amounts, ...flags, ...dates, ...notes], diff];
  }
  const status = statuses.size > 1 ? 'P' : [...statuses].join();
  const handling = [dice.pick(PRIORITIES), numbered('Clerk', 1), 0, dice.pick(COMMENTS)];
  yield [
    'orders',
    [id, dice.between(1, counts.customers), status, money(total), date(ordered), ...handling],
    diff,
  ];
}

export const tpch: LoadGenerator = {
  outputs: {
    supplier: output(
      's_suppkey int8, s_name text, s_address text, s_nationkey int8, s_phone text, s_acctbal money, s_comment text',
      ['s_suppkey'],
    ),
    part: output(
      `p_partkey int8, p_name text, p_mfgr text, p_brand text, p_type text, p_size int4, p_container text,
       p_retailprice money, p_comment text`,
      ['p_partkey'],
    ),
    partsupp: output(
      'ps_partkey int8, ps_suppkey int8, ps_availqty int4, ps_supplycost money, ps_comment text',
      ['ps_partkey', 'ps_suppkey'],
    ),
    customer: output(
      `c_custkey int8, c_name text, c_address text, c_nationkey int8, c_phone text, c_acctbal money,
       c_mktsegment text, c_comment text`,
      ['c_custkey'],
    ),
    orders: output(
      `o_orderkey int8, o_custkey int8, o_orderstatus text, o_totalprice money, o_orderdate date,
       o_orderpriority text, o_clerk text, o_shippriority int4, o_comment text`,
      ['o_orderkey'],
    ),
    lineitem: output(
      `l_orderkey int8, l_partkey int8, l_suppkey int8, l_linenumber int4, l_quantity money, l_extendedprice money,
       l_discount money, l_tax money, l_returnflag text, l_linestatus text, l_shipdate date, l_commitdate date,
       l_receiptdate date, l_shipinstruct text, l_shipmode text, l_comment text`,
      ['l_orderkey', 'l_linenumber'],
    ),
    nation: output('n_nationkey int8, n_name text, n_regionkey int8, n_comment text', ['n_nationkey']),
    region: output('r_regionkey int8, r_name text, r_comment text', ['r_regionkey']),
  },
  ticks: 'on request',
  *at(offset, { options }): Iterable<Update> {
    const scale = Math.min(optionNumber(options, 'SCALE FACTOR') ?? MAX_SCALE, MAX_SCALE);
    const scaled = (rows: number): number => Math.max(1, Math.floor(rows * scale));
    const counts = {
      suppliers: scaled(1e4),
      parts: scaled(2e5),
      customers: scaled(15e4),
      orders: scaled(15e5),
    };
    if (offset === 0) {
      yield* dimensions(counts);
      for (let id = 1; id <= counts.orders; id++) yield* order(id, 0, counts, 1);
      return;
    }
    const id = ((offset - 1) % counts.orders) + 1;
    const revision = Math.floor((offset - 1) / counts.orders);
    yield* order(id, revision, counts, -1);
    yield* order(id, revision + 1, counts, 1);
  },
};
