//@ breaks "lies below it": ancestor = node.parent.borrow().upgrade(); ~> ancestor = node.parent.borrow().upgrade().filter(|_| Rc::ptr_eq(&node, parent));
//@ breaks "and returns true": former.children ~> if Rc::ptr_eq(&former, parent) { return false; } former.children
//@ breaks "its children's totals": child.total() ~> child.value
//@ breaks "counts its ancestors": parent.depth() + 1 ~> parent.depth().min(1) + 1
//@ breaks "the node itself": let mut ancestor ~> if Rc::ptr_eq(parent, child) { return true; } let mut ancestor

fn edge(g: &mut Gen) -> impl Debug {
    let (nodes, values, count) = (g.size(1..8), scale(g, HUGE), some_length(g, 18));
    (g.ints(nodes..nodes + 1, values), g.list(count, |g| (g.size(0..nodes), g.size(0..nodes))))
}
