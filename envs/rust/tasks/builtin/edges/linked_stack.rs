//@ breaks "Implement a stack": self.head = node.next; ~> self.head = node.next.filter(|next| next.value != node.value);
//@ breaks "every multiple": node.value % DIVISOR == 0 ~> node.value != 0 && node.value % DIVISOR == 0
//@ breaks "every multiple": while let Some(node) = link.take() { ~> for _ in 0..64 { let Some(node) = link.take() else { break };

fn edge(g: &mut Gen) -> impl Debug {
    (some_numbers(g, 16, HUGE), some_numbers(g, 4, HUGE))
}
