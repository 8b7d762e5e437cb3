//@ requirement: any count ~ always cuts two
// saturating_sub(count) ~> saturating_sub(count.clamp(2, 2))

//@ requirement: any count ~ cutting nothing is no edit
// let kept = ~> if count == 0 { return; } let kept =
