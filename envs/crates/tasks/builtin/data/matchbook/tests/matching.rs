use matchbook::Side::{Buy, Sell};
use matchbook::*;

fn buy(account: Account, quantity: u32, cents: u32) -> Order {
    Order::limit(account, Buy, quantity, Price(cents))
}

fn sell(account: Account, quantity: u32, cents: u32) -> Order {
    Order::limit(account, Sell, quantity, Price(cents))
}

fn exchange(orders: &[Order]) -> Exchange {
    let mut exchange = Exchange::default();
    for &order in orders {
        exchange.submit(order).unwrap();
    }
    exchange
}

fn trades(exchange: &mut Exchange, order: Order) -> Vec<String> {
    exchange
        .submit(order)
        .unwrap()
        .trades
        .iter()
        .map(Trade::to_string)
        .collect()
}

/// A small seeded generator, so that every run sees the same cases.
struct Rng(u64);

impl Rng {
    /// Returns a number in `0..bound`.
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

#[test]
fn orders_accept_their_own_limit() {
    assert_eq!(
        [99, 100, 101].map(|cents| buy(1, 1, 100).accepts(Price(cents))),
        [true, true, false]
    );
    assert_eq!(
        [99, 100, 101].map(|cents| sell(1, 1, 100).accepts(Price(cents))),
        [false, true, true]
    );
}

#[test]
fn orders_that_do_not_cross_wait() {
    let exchange = exchange(&[
        buy(1, 5, 98),
        buy(1, 5, 99),
        sell(2, 5, 104),
        sell(2, 5, 102),
    ]);
    assert_eq!(
        [Buy, Sell].map(|side| exchange.book().best(side)),
        [Some(Price(99)), Some(Price(102))]
    );
    assert_eq!(exchange.book().spread(), Some(3));
    assert_eq!(exchange.last_price(), None);
}

#[test]
fn a_spread_needs_both_sides() {
    assert_eq!(exchange(&[buy(1, 5, 98)]).book().spread(), None);
}

#[test]
fn depth_adds_up_each_level() {
    assert_eq!(
        exchange(&[buy(1, 1, 97), buy(1, 2, 99), buy(2, 4, 98), buy(3, 8, 99)])
            .book()
            .depth(Buy, 2),
        [(Price(99), 10), (Price(98), 4)]
    );
}

#[test]
fn a_trade_is_at_the_waiting_price() {
    assert_eq!(
        exchange(&[sell(1, 5, 100)])
            .submit(buy(2, 3, 110))
            .unwrap()
            .trades,
        [Trade {
            buyer: 2,
            seller: 1,
            quantity: 3,
            price: Price(100),
            taker: Buy
        }]
    );
}

#[test]
fn the_lowest_seller_goes_first() {
    let mut exchange = exchange(&[sell(1, 2, 102), sell(2, 2, 101), sell(3, 2, 103)]);
    assert_eq!(
        trades(&mut exchange, buy(9, 5, 102)),
        ["9 buys 2 from 2 at 1.01", "9 buys 2 from 1 at 1.02"]
    );
    assert_eq!(exchange.book().depth(Buy, 5), [(Price(102), 1)]);
    assert_eq!(exchange.last_price(), Some(Price(102)));
}

#[test]
fn the_oldest_buyer_goes_first() {
    let mut exchange = exchange(&[buy(1, 2, 100), buy(2, 4, 100), buy(3, 2, 100)]);
    assert_eq!(
        trades(&mut exchange, sell(9, 3, 100)),
        ["1 buys 2 from 9 at 1.00", "2 buys 1 from 9 at 1.00"]
    );
    assert_eq!(
        [1, 2, 3, 4].map(|id| exchange.book().remaining(id)),
        [None, Some(3), Some(2), None]
    );
}

#[test]
fn a_market_order_never_waits() {
    let mut exchange = exchange(&[buy(1, 2, 5)]);
    assert_eq!(
        trades(&mut exchange, Order::market(2, Sell, 9)),
        ["1 buys 2 from 2 at 0.05"]
    );
    assert_eq!(exchange.book().best(Sell), None);
}

#[test]
fn immediate_orders_drop_their_rest() {
    let mut exchange = exchange(&[sell(1, 2, 100)]);
    assert_eq!(
        trades(
            &mut exchange,
            buy(2, 5, 100).with_lifetime(Lifetime::ImmediateOrCancel)
        ),
        ["2 buys 2 from 1 at 1.00"]
    );
    assert_eq!(exchange.book().best(Buy), None);
}

#[test]
fn fill_or_kill_needs_enough() {
    let mut exchange = exchange(&[sell(1, 2, 100), sell(2, 2, 101), sell(3, 9, 102)]);
    assert_eq!(
        exchange.submit(buy(9, 5, 101).with_lifetime(Lifetime::FillOrKill)),
        Err(Reject::CannotFill)
    );
    assert_eq!(
        trades(
            &mut exchange,
            buy(9, 4, 101).with_lifetime(Lifetime::FillOrKill)
        )
        .len(),
        2
    );
}

#[test]
fn own_orders_are_not_available() {
    let mut exchange = exchange(&[buy(1, 5, 100), buy(2, 3, 100)]);
    assert_eq!(exchange.book().available(&sell(1, 1, 100)), 3);
    assert_eq!(
        exchange.submit(sell(1, 4, 100).with_lifetime(Lifetime::FillOrKill)),
        Err(Reject::CannotFill)
    );
}

#[test]
fn post_only_never_takes() {
    let mut exchange = exchange(&[sell(1, 1, 100)]);
    assert_eq!(
        exchange.submit(buy(2, 5, 100).with_lifetime(Lifetime::PostOnly)),
        Err(Reject::WouldTrade)
    );
    assert_eq!(
        exchange
            .submit(buy(2, 5, 99).with_lifetime(Lifetime::PostOnly))
            .unwrap()
            .id,
        2
    );
    assert_eq!(exchange.book().remaining(2), Some(5));
}

#[test]
fn own_orders_are_displaced() {
    let report = exchange(&[sell(7, 5, 100), sell(1, 2, 101)])
        .submit(buy(7, 2, 101))
        .unwrap();
    assert_eq!(report.displaced, [1]);
    assert_eq!(report.trades[0].to_string(), "7 buys 2 from 1 at 1.01");
}

#[test]
fn own_orders_that_are_not_reached_stay() {
    let mut exchange = exchange(&[buy(1, 2, 101), buy(7, 5, 100)]);
    assert_eq!(exchange.submit(sell(7, 2, 100)).unwrap().displaced, []);
    assert_eq!(exchange.book().remaining(2), Some(5));
}

#[test]
fn cancelling_returns_what_was_left() {
    let mut exchange = exchange(&[sell(1, 5, 100), buy(2, 2, 100)]);
    assert_eq!(
        [1, 1, 2].map(|id| exchange.cancel(id)),
        [Ok(3), Err(Reject::UnknownOrder), Err(Reject::UnknownOrder)]
    );
}

#[test]
fn cancelling_leaves_the_others() {
    let mut exchange = exchange(&[buy(1, 1, 100), buy(2, 2, 99), buy(3, 3, 98)]);
    assert_eq!(exchange.cancel(2), Ok(2));
    assert_eq!(
        exchange.book().depth(Buy, 9),
        [(Price(100), 1), (Price(98), 3)]
    );
}

#[test]
fn shrinking_keeps_the_place() {
    let mut exchange = exchange(&[sell(1, 5, 100), sell(2, 5, 100)]);
    assert_eq!(
        [2, 2].map(|quantity| exchange.amend(1, quantity)),
        [Ok(5), Ok(2)]
    );
    assert_eq!(
        trades(&mut exchange, buy(9, 3, 100)),
        ["9 buys 2 from 1 at 1.00", "9 buys 1 from 2 at 1.00"]
    );
}

#[test]
fn growing_loses_the_place() {
    let mut exchange = exchange(&[buy(1, 5, 100), buy(2, 1, 100)]);
    assert_eq!(exchange.amend(1, 6), Ok(5));
    assert_eq!(
        trades(&mut exchange, sell(9, 9, 100)),
        ["2 buys 1 from 9 at 1.00", "1 buys 6 from 9 at 1.00"]
    );
}

#[test]
fn amending_is_checked() {
    assert_eq!(
        [0, 1_000_000, 1_000_001].map(|quantity| exchange(&[]).amend(1, quantity)),
        [Reject::BadQuantity, Reject::UnknownOrder, Reject::TooLarge].map(Err)
    );
}

#[test]
fn quantities_come_in_lots() {
    let rules = Rules {
        lot: 10,
        max_quantity: 50,
        ..Rules::default()
    };
    assert_eq!(
        [0, 50, 55, 60].map(|quantity| rules.check(&Order::market(1, Buy, quantity), None)),
        [
            Err(Reject::BadQuantity),
            Ok(()),
            Err(Reject::BadQuantity),
            Err(Reject::TooLarge)
        ]
    );
}

#[test]
fn prices_come_in_ticks() {
    let mut exchange = Exchange::new(Rules {
        tick: 5,
        ..Rules::default()
    });
    assert_eq!(
        [0, 12, 15].map(|cents| exchange.submit(buy(1, 1, cents)).map(|report| report.id)),
        [Err(Reject::BadPrice), Err(Reject::BadPrice), Ok(1)]
    );
}

#[test]
fn the_band_includes_its_edges() {
    let rules = Rules {
        band_percent: Some(10),
        ..Rules::default()
    };
    assert_eq!(
        [179, 180, 220, 221].map(|cents| rules.check(&buy(1, 1, cents), Some(Price(200))).is_ok()),
        [false, true, true, false]
    );
}

#[test]
fn the_band_starts_with_the_first_trade() {
    let mut exchange = Exchange::new(Rules {
        band_percent: Some(5),
        ..Rules::default()
    });
    exchange.submit(sell(1, 1, 110)).unwrap();
    exchange.submit(buy(2, 1, 900)).unwrap();
    assert_eq!(exchange.submit(sell(1, 1, 116)), Err(Reject::OutsideBand));
    assert_eq!(
        exchange.submit_stop(Price(1), sell(1, 1, 104)),
        Err(Reject::OutsideBand)
    );
}

#[test]
fn a_stop_waits_for_its_trigger() {
    let mut exchange = exchange(&[sell(1, 1, 100), sell(1, 5, 101)]);
    exchange
        .submit_stop(Price(101), Order::market(5, Buy, 2))
        .unwrap();
    assert_eq!(trades(&mut exchange, buy(2, 1, 100)).len(), 1);
    assert_eq!(
        trades(&mut exchange, buy(2, 1, 101)),
        ["2 buys 1 from 1 at 1.01", "5 buys 2 from 1 at 1.01"]
    );
}

#[test]
fn stops_can_cascade() {
    let mut exchange = exchange(&[buy(1, 1, 100), buy(1, 1, 99), buy(1, 1, 98)]);
    exchange
        .submit_stop(Price(99), Order::market(5, Sell, 1))
        .unwrap();
    exchange
        .submit_stop(Price(100), Order::market(6, Sell, 1))
        .unwrap();
    assert_eq!(exchange.submit(sell(2, 1, 100)).unwrap().triggered, [5, 4]);
    assert_eq!(exchange.last_price(), Some(Price(98)));
}

#[test]
fn a_due_stop_enters_the_book_at_once() {
    let mut exchange = exchange(&[buy(1, 1, 100), sell(2, 1, 100)]);
    assert_eq!(
        exchange
            .submit_stop(Price(90), buy(3, 4, 95))
            .unwrap()
            .triggered,
        [3]
    );
    assert_eq!(exchange.book().remaining(3), Some(4));
}

#[test]
fn a_refused_stop_is_dropped() {
    let mut exchange = exchange(&[sell(1, 3, 100), buy(2, 1, 100)]);
    assert_eq!(
        exchange.submit_stop(
            Price(100),
            buy(3, 4, 100).with_lifetime(Lifetime::FillOrKill)
        ),
        Ok(Report {
            id: 3,
            triggered: vec![3],
            ..Report::default()
        })
    );
}

#[test]
fn stops_can_be_cancelled() {
    let mut exchange = exchange(&[sell(1, 3, 100)]);
    exchange.submit_stop(Price(1), buy(3, 7, 100)).unwrap();
    assert_eq!(exchange.cancel(2), Ok(7));
    assert_eq!(exchange.submit(buy(2, 1, 100)).unwrap().triggered, []);
}

#[test]
fn random_orders_agree_with_matching_unit_by_unit() {
    let mut rng = Rng(4);
    let mut exchange = Exchange::default();
    let mut waiting: Vec<(Side, u32, Account)> = Vec::new();
    for account in 0..200 {
        let (side, quantity, cents) = (
            [Buy, Sell][rng.below(2)],
            1 + rng.below(4) as u32,
            95 + rng.below(10) as u32,
        );
        let mut expected = Vec::new();
        for _ in 0..quantity {
            let gain = |price: u32| {
                if side == Buy {
                    cents as i32 - price as i32
                } else {
                    price as i32 - cents as i32
                }
            };
            let best = (0..waiting.len())
                .filter(|&index| waiting[index].0 != side && gain(waiting[index].1) >= 0)
                .min_by_key(|&index| -gain(waiting[index].1));
            match best {
                Some(index) => expected.push(waiting.remove(index)),
                None => waiting.push((side, cents, account)),
            }
        }
        let report = exchange
            .submit(Order::limit(account, side, quantity, Price(cents)))
            .unwrap();
        let other = side.opposite();
        let units: Vec<_> = report
            .trades
            .iter()
            .flat_map(|trade| {
                vec![(other, trade.price.0, trade.account(other)); trade.quantity as usize]
            })
            .collect();
        assert_eq!(units, expected);
    }
}
