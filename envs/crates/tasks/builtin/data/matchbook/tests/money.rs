use matchbook::Side::{Buy, Sell};
use matchbook::*;

fn order(side: Side, quantity: u32, cents: u32) -> Order {
    Order::limit(1, side, quantity, Price(cents))
}

fn auction(orders: &[Order], reference: u32) -> (u32, u64, Vec<u32>) {
    let outcome = clearing(orders, Price(reference)).unwrap();
    (outcome.price.0, outcome.volume, outcome.fills)
}

fn position(deals: &[(Side, u32, u32)]) -> Position {
    let mut position = Position::default();
    for &(side, quantity, cents) in deals {
        position.record(side, quantity, Price(cents));
    }
    position
}

fn trade(buyer: Account, seller: Account, quantity: u32, cents: u32) -> Trade {
    Trade {
        buyer,
        seller,
        quantity,
        price: Price(cents),
        taker: Sell,
    }
}

/// Each candle's start, its open, high, low and close, and its volume.
fn chart(ticks: &[(u64, u32)], width: u64) -> Vec<(u64, [u32; 4], u64)> {
    let trades: Vec<_> = ticks
        .iter()
        .map(|&(time, cents)| (time, trade(1, 2, 2, cents)))
        .collect();
    candles(&trades, width)
        .iter()
        .map(|c| (c.start, [c.open.0, c.high.0, c.low.0, c.close.0], c.volume))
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
fn prices_have_up_to_two_decimals() {
    assert_eq!(
        ["12", "12.5", "0.05"].map(Price::parse),
        [1200, 1250, 5].map(|cents| Some(Price(cents)))
    );
}

#[test]
fn malformed_prices_are_refused() {
    assert_eq!(
        ["", ".5", "1.", "1.234", "+1", "1.-5"].map(Price::parse),
        [None; 6]
    );
}

#[test]
fn prices_have_a_maximum() {
    assert_eq!(
        ["42949672.95", "42949672.96"].map(Price::parse),
        [Some(Price(u32::MAX)), None]
    );
}

#[test]
fn prices_are_written_with_two_decimals() {
    assert_eq!(
        [0, 7, 1250].map(|cents| Price(cents).to_string()),
        ["0.00", "0.07", "12.50"]
    );
}

#[test]
fn large_costs_do_not_overflow() {
    assert_eq!(Price(4_000_000_000).cost(3), 12_000_000_000);
}

#[test]
fn averages_are_weighted() {
    assert_eq!(
        average_price([(Price(100), 2), (Price(104), 1)]),
        Some(Price(101))
    );
    assert_eq!(average_price([(Price(100), 0)]), None);
}

#[test]
fn averages_round_halves_up() {
    assert_eq!(
        average_price([(Price(10), 1), (Price(11), 1)]),
        Some(Price(11))
    );
}

#[test]
fn an_auction_seeks_the_greatest_volume() {
    assert_eq!(
        auction(
            &[
                order(Buy, 5, 102),
                order(Buy, 5, 101),
                order(Sell, 3, 100),
                order(Sell, 4, 101),
                order(Sell, 9, 102)
            ],
            90
        ),
        (101, 7, vec![5, 2, 3, 4, 0])
    );
}

#[test]
fn equal_volumes_go_to_the_least_surplus() {
    assert_eq!(
        auction(
            &[order(Buy, 5, 105), order(Buy, 3, 100), order(Sell, 5, 100)],
            100
        ),
        (105, 5, vec![5, 0, 5])
    );
}

#[test]
fn the_reference_settles_what_is_left() {
    assert_eq!(
        [90, 103, 120].map(|reference| auction(
            &[order(Buy, 5, 105), order(Sell, 5, 100)],
            reference
        )
        .0),
        [100, 103, 105]
    );
}

#[test]
fn market_orders_clear_at_the_reference() {
    assert_eq!(
        auction(&[Order::market(1, Sell, 9), Order::market(2, Buy, 4)], 77),
        (77, 4, vec![4, 4])
    );
}

#[test]
fn market_orders_are_filled_first() {
    assert_eq!(
        auction(
            &[
                order(Sell, 4, 100),
                order(Sell, 4, 99),
                Order::market(2, Sell, 4),
                order(Buy, 9, 100)
            ],
            100
        )
        .2,
        [1, 4, 4, 9]
    );
}

#[test]
fn equal_orders_are_filled_in_turn() {
    assert_eq!(
        auction(
            &[order(Buy, 4, 50), order(Buy, 4, 50), order(Sell, 5, 50)],
            50
        )
        .2,
        [4, 1, 5]
    );
}

#[test]
fn an_auction_can_fail() {
    assert_eq!(
        clearing(&[order(Buy, 5, 99), order(Sell, 5, 100)], Price(100)),
        None
    );
    assert_eq!(clearing(&[], Price(1)), None);
}

#[test]
fn random_auctions_reach_the_best_volume() {
    let mut rng = Rng(8);
    for _ in 0..80 {
        let orders: Vec<Order> = (0..8)
            .map(|_| {
                order(
                    [Buy, Sell][rng.below(2)],
                    1 + rng.below(5) as u32,
                    1 + rng.below(9) as u32,
                )
            })
            .collect();
        let total = |side, cents| -> u32 {
            orders
                .iter()
                .filter(|order| order.side == side && order.accepts(Price(cents)))
                .map(|order| order.quantity)
                .sum()
        };
        let best = (1..10)
            .map(|cents| total(Buy, cents).min(total(Sell, cents)))
            .max()
            .unwrap();
        assert_eq!(
            clearing(&orders, Price(5)).map_or(0, |outcome| outcome.fills.iter().sum()),
            2 * best
        );
    }
}

#[test]
fn purchases_add_up() {
    let position = position(&[(Buy, 1, 100), (Buy, 3, 120)]);
    assert_eq!(
        (position.net(), position.entry_price(), position.realized),
        (4, Some(Price(115)), 0)
    );
    assert_eq!(position.unrealized(Price(110)), -20);
}

#[test]
fn the_oldest_lot_is_closed_first() {
    let position = position(&[(Buy, 2, 100), (Buy, 2, 120), (Sell, 3, 130)]);
    assert_eq!(
        (position.net(), position.entry_price(), position.realized),
        (1, Some(Price(120)), 70)
    );
}

#[test]
fn a_short_position_gains_from_a_fall() {
    let position = position(&[(Sell, 5, 100), (Buy, 2, 90)]);
    assert_eq!(
        (
            position.net(),
            position.realized,
            position.unrealized(Price(95))
        ),
        (-3, 20, 15)
    );
}

#[test]
fn a_position_can_flip() {
    let position = position(&[(Buy, 2, 100), (Sell, 3, 90)]);
    assert_eq!(
        (position.net(), position.entry_price(), position.realized),
        (-1, Some(Price(90)), -20)
    );
}

#[test]
fn a_closed_position_has_no_entry_price() {
    let position = position(&[(Sell, 2, 100), (Buy, 2, 101)]);
    assert_eq!(
        (position.entry_price(), position.total(Price(500))),
        (None, -2)
    );
}

#[test]
fn fees_round_up() {
    let rate = FlatRate {
        maker: 10,
        taker: 25,
    };
    assert_eq!(
        [
            rate.fee(1000, false),
            rate.fee(1001, false),
            rate.fee(1000, true),
            rate.fee(0, true)
        ],
        [1, 2, 3, 0]
    );
}

#[test]
fn the_taker_pays_the_takers_rate() {
    let mut ledger = Ledger::new(FlatRate {
        maker: 100,
        taker: 300,
    });
    ledger.post(&trade(1, 2, 10, 100));
    ledger.post(&trade(1, 2, 1, 100));
    assert_eq!(
        [1, 2, 3].map(|account| (
            ledger.position(account).net(),
            ledger.position(account).fees
        )),
        [(11, 11), (-11, 33), (0, 0)]
    );
}

#[test]
fn the_ranking_counts_fees() {
    let mut ledger = Ledger::new(FlatRate {
        maker: 500,
        taker: 0,
    });
    ledger.post(&trade(1, 2, 1, 100));
    assert_eq!(ledger.ranking(Price(102)), [(2, -2), (1, -3)]);
}

#[test]
fn equal_totals_rank_by_account() {
    let mut ledger = Ledger::new(FlatRate::default());
    ledger.post(&trade(8, 1, 1, 100));
    ledger.post(&trade(3, 1, 1, 100));
    assert_eq!(ledger.ranking(Price(110)), [(3, 10), (8, 10), (1, -20)]);
}

#[test]
fn random_deals_agree_with_counting_cash() {
    let mut rng = Rng(13);
    let (mut position, mut cash, mut units) = (Position::default(), 0, 0);
    for _ in 0..200 {
        let (side, sign) = [(Buy, 1), (Sell, -1)][rng.below(2)];
        let (quantity, cents) = (rng.below(6) as i64, 90 + rng.below(20) as i64);
        position.record(side, quantity as u32, Price(cents as u32));
        units += sign * quantity;
        cash -= sign * quantity * cents;
        assert_eq!(
            (position.net(), position.total(Price(100))),
            (units, cash + units * 100)
        );
    }
}

#[test]
fn one_candle_sums_up_its_span() {
    assert_eq!(
        chart(&[(12, 5), (13, 9), (15, 2), (19, 4)], 10),
        [(10, [5, 9, 2, 4], 8)]
    );
}

#[test]
fn a_boundary_starts_a_new_candle() {
    assert_eq!(
        chart(&[(59, 5), (60, 7), (61, 6)], 60),
        [(0, [5, 5, 5, 5], 2), (60, [7, 7, 6, 6], 4)]
    );
}

#[test]
fn quiet_spans_repeat_the_close() {
    assert_eq!(
        chart(&[(5, 3), (6, 4), (22, 8)], 5),
        [
            (5, [3, 4, 3, 4], 4),
            (10, [4; 4], 0),
            (15, [4; 4], 0),
            (20, [8; 4], 2)
        ]
    );
}

#[test]
fn no_trades_make_no_candles() {
    assert_eq!(chart(&[], 5), []);
}
