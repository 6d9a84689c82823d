import { Dice, output, timestamp, type LoadGenerator, type Update } from './generator';

const ORGANIZATIONS = 20;
const USERS = 200;
const ITEMS = ['Brass Telescope', 'Cooking Lesson', 'Hand-drawn Map', 'Record Player', 'Weekend Cabin'];

/** Each offset is one row: an auction, then its bids. The numbers of bids repeat, so any offset can be found. */
const BIDS = [5, 9, 2, 7, 4, 8, 3, 6];
const CYCLE = BIDS.flatMap((bids, auction) =>
  Array.from({ length: bids + 1 }, (_, bid) => ({ auction, bid })),
);

function* people(): Iterable<Update> {
  for (let id = 1; id <= ORGANIZATIONS; id++) {
    yield ['organizations', [id, `Organization ${id}`], 1];
    yield ['accounts', [id + 42, id, 10_000], 1];
  }
  for (let id = 1; id <= USERS; id++) yield ['users', [id, ((id - 1) % ORGANIZATIONS) + 1, `User ${id}`], 1];
}

export const auction: LoadGenerator = {
  outputs: {
    organizations: output('id int8, name text', ['id']),
    users: output('id int8, org_id int8, name text', ['id']),
    accounts: output('id int8, org_id int8, balance int8', ['id']),
    auctions: output('id int8, seller int8, item text, end_time timestamptz', ['id']),
    bids: output('id int8, buyer int8, auction_id int8, amount int4, bid_time timestamptz', ['id']),
  },
  ticks: 'always',
  at(offset, { timeAt }) {
    const step = CYCLE[(offset - 1) % CYCLE.length];
    if (!step) return people();
    const id = Math.floor((offset - 1) / CYCLE.length) * BIDS.length + step.auction + 1;
    const opened = timeAt(offset - step.bid);
    const dice = new Dice(offset);
    const user = dice.between(1, USERS);
    if (step.bid === 0) return [['auctions', [id, user, dice.pick(ITEMS), timestamp(opened + 10_000)], 1]];
    const bid = step.bid - 1;
    return [['bids', [id * 10 + bid, user, id, dice.between(1, 99), timestamp(opened + bid * 1000)], 1]];
  },
};
