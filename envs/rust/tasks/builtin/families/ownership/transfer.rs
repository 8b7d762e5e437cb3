//! # Transfers
//! Carry out each transfer `(from, to, amount)` on the balances, in place. The sender also pays a fee of
//! {FEE}. Skip a transfer to the same account, or one that the sender can't cover. Return how many were
//! carried out.
//@ normal train
//@ broken: balances[from] -= cost; ~> let sender = &mut balances[from]; balances[to] += 0; *sender -= cost;
//@ wrong: balances[from] >= cost ~> balances[from] >= amount

const FEE: i64 = 2; // or 3 or 4 or 5

pub fn transfer(balances: &mut [i64], transfers: &[(usize, usize, i64)]) -> usize {
    let mut done = 0;
    for &(from, to, amount) in transfers {
        let cost = amount + FEE;
        if from != to && balances[from] >= cost {
            balances[from] -= cost;
            balances[to] += amount;
            done += 1;
        }
    }
    done
}

fn check(mut balances: Vec<i64>, transfers: &[(usize, usize, i64)]) -> (usize, Vec<i64>) {
    (transfer(&mut balances, transfers), balances)
}

fn input(g: &mut Gen) -> impl Debug {
    (g.ints(3..4, 0..16), g.list(2..6, |g| (g.size(0..3), g.size(0..3), g.int(1..9))))
}
