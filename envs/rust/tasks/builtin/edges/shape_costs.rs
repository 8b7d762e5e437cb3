//@ breaks "for both types": 4 * self.0 ~> 2 * self.0
//@ breaks "each unit of its area": PER_AREA * shape.area() ~> (PER_AREA + 1) * shape.area()
//@ breaks "adds up the costs": .sum() ~> .max().unwrap_or(0)

fn edge(g: &mut Gen) -> impl Debug {
    let (count, longest) = (some_length(g, 9), [4, 12, 100_000][g.size(0..3)]);
    g.list(count, |g| (g.int(1..longest), g.int(1..longest)))
}
