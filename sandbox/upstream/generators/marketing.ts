import { Dice, output, timestamp, type LoadGenerator, type Update } from './generator';

const CUSTOMERS = 200;

/** Offsets between a lead and its conversion, which updates the lead's row. */
const CONVERSION_DELAY = 5;

/** The impression at an offset, and how far down the funnel it gets. */
function visit(id: number): { dice: Dice; customer: number; depth: number } {
  const dice = new Dice(id);
  return { dice, customer: dice.between(1, CUSTOMERS), depth: dice.between(1, 10) };
}

export const marketing: LoadGenerator = {
  outputs: {
    customers: output('id int8, email text, income int8', ['id']),
    impressions: output('id int8, customer_id int8, campaign_id int8, impression_time timestamptz', ['id']),
    clicks: output('impression_id int8, click_time timestamptz'),
    leads: output(
      'id int8, customer_id int8, created_at timestamptz, converted_at timestamptz?, conversion_amount int8?',
      ['id'],
    ),
    coupons: output('id int8, lead_id int8, created_at timestamptz, amount int8', ['id']),
    conversion_predictions: output(
      'lead_id int8, experiment_bucket text, predicted_at timestamptz, score float8',
    ),
  },
  ticks: 'always',
  *at(offset, { timeAt }): Iterable<Update> {
    if (offset === 0) {
      for (let id = 1; id <= CUSTOMERS; id++) {
        yield ['customers', [id, `customer${id}@example.com`, new Dice(0, id).between(20, 200) * 1000], 1];
      }
      return;
    }
    const now = timestamp(timeAt(offset));
    const { dice, customer, depth } = visit(offset);
    yield ['impressions', [offset, customer, dice.between(1, 20), now], 1];
    if (depth > 5) yield ['clicks', [offset, now], 1];
    if (depth > 6) {
      const bucket = dice.pick(['control', 'experiment']);
      yield ['leads', [offset, customer, now, null, null], 1];
      yield ['conversion_predictions', [offset, bucket, now, dice.between(0, 1000) / 1000], 1];
      if (bucket === 'experiment') yield ['coupons', [offset, offset, now, dice.between(5, 50) * 100], 1];
    }
    const earlier = offset - CONVERSION_DELAY;
    if (earlier > 0 && visit(earlier).depth > 8) {
      const lead = [earlier, visit(earlier).customer, timestamp(timeAt(earlier))];
      yield ['leads', [...lead, null, null], -1];
      yield ['leads', [...lead, now, dice.between(10, 250) * 100], 1];
    }
  },
};
