//@ breaks "adds a stage": self.stages.push ~> self.stages.clear(); self.stages.push
//@ breaks "{PASSES} times": 0..PASSES ~> 1..PASSES
//@ mistypes "may keep state": dyn FnMut ~> dyn Fn ;; impl FnMut ~> impl Fn

fn edge(g: &mut Gen) -> impl Debug {
    (g.int(-9..10), g.int(-5..6), g.int(-20..20) * g.int(0..20))
}
