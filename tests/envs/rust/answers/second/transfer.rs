pub fn transfer(balances: &mut [i64], transfers: &[(usize, usize, i64)]) -> usize {
    transfers
        .iter()
        .filter(|&&(from, to, amount)| match balances.get_disjoint_mut([from, to]) {
            Ok([sender, receiver]) if *sender - amount >= FEE => {
                *sender -= amount + FEE;
                *receiver += amount;
                true
            }
            _ => false,
        })
        .count()
}
