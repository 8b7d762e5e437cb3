//! # The cost of shapes
//! Implement `Shape` for both types. A shape costs {PER_AREA} for each unit of its area and {PER_EDGE} for
//! each unit of its perimeter. `total_cost` adds up the costs.
//@ easy train
//@ broken: &[Box<dyn Shape>] ~> &[Box<Shape>]
//@ wrong: 2 * (self.0 + self.1) ~> 2 * self.0 + self.1
//@ requires shape_trait: both types must implement `Shape`, and `total_cost` must price any `Shape` by its area and perimeter

const PER_AREA: i64 = 3; // or 5 or 8
const PER_EDGE: i64 = 2; // or 1 or 4

pub trait Shape {
    fn area(&self) -> i64;
    fn perimeter(&self) -> i64;
}

pub struct Square(pub i64);

pub struct Rectangle(pub i64, pub i64);

impl Shape for Square {
    fn area(&self) -> i64 {
        self.0 * self.0
    }
    fn perimeter(&self) -> i64 {
        4 * self.0
    }
}

impl Shape for Rectangle {
    fn area(&self) -> i64 {
        self.0 * self.1
    }
    fn perimeter(&self) -> i64 {
        2 * (self.0 + self.1)
    }
}

pub fn total_cost(shapes: &[Box<dyn Shape>]) -> i64 {
    shapes.iter().map(|shape| PER_AREA * shape.area() + PER_EDGE * shape.perimeter()).sum()
}

fn check(sides: &[(i64, i64)]) -> i64 {
    let mut shapes: Vec<Box<dyn Shape>> = Vec::new();
    for &(a, b) in sides {
        shapes.push(if a == b { Box::new(Square(a)) } else { Box::new(Rectangle(a, b)) });
    }
    total_cost(&shapes)
}

fn input(g: &mut Gen) -> impl Debug {
    g.list(1..4, |g| (g.int(1..6), g.int(1..6)))
}

fn probe_shape_trait() -> bool {
    #[derive(Debug, Clone)]
    struct Other(i64, i64);
    impl Shape for Other {
        fn area(&self) -> i64 {
            self.0
        }
        fn perimeter(&self) -> i64 {
            self.1
        }
    }
    let costs_alike = |shape: Box<dyn Shape>| {
        let other: Box<dyn Shape> = Box::new(Other(shape.area(), shape.perimeter()));
        total_cost(&vec![other]) == total_cost(&vec![shape])
    };
    costs_alike(Box::new(Square(3))) && costs_alike(Box::new(Rectangle(2, 5)))
}
