//@ requirement: shape trait ~ a trait with only a cost
pub trait Shape {
    fn cost(&self) -> i64;
}

pub struct Square(pub i64);

pub struct Rectangle(pub i64, pub i64);

impl Shape for Square {
    fn cost(&self) -> i64 {
        Rectangle(self.0, self.0).cost()
    }
}

impl Shape for Rectangle {
    fn cost(&self) -> i64 {
        PER_AREA * self.0 * self.1 + PER_EDGE * 2 * (self.0 + self.1)
    }
}

pub fn total_cost(shapes: &[Box<dyn Shape>]) -> i64 {
    shapes.iter().map(|shape| shape.cost()).sum()
}
