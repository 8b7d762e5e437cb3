trait Scale {
    fn scale(self, factor: f32) -> Self;
}

#[derive(PartialEq)]
enum Kind {
    Square,
    Oblong,
}

struct Rectangle {
    width: f32,
    height: f32,
}

impl Rectangle {
    fn new(width: f32, height: f32) -> Self {
        assert!(width > 0.0 && height > 0.0, "sides must be positive");
        Rectangle { width, height }
    }

    fn kind(&self) -> Kind {
        if self.width == self.height { Kind::Square } else { Kind::Oblong }
    }
}

impl Scale for Rectangle {
    fn scale(self, factor: f32) -> Self {
        Rectangle::new(self.width * factor, self.height * factor)
    }
}

fn main() {
    println!("{}", Rectangle::new(1.0, 2.0).scale(2.0).kind() == Kind::Square);
}
// ---- tests
// A unit test module with private items, as Rustlings lays them out.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides() {
        let shape = Rectangle::new(1.0, 3.0).scale(1.0 / 3.0);
        assert_eq!(shape.width, 0.333333333333);
        assert!((shape.height - 1.0).abs() < 1e-6);
        assert!(shape.kind() == Kind::Oblong);
    }

    #[test]
    #[should_panic]
    fn a_negative_width() {
        super::Rectangle::new(-1.0, 2.0);
    }

    #[test]
    #[should_panic(expected = "must be positive")]
    fn scaled_to_nothing() {
        assert_eq!(Rectangle::new(1.0, 2.0).scale(0.0).width, 0.0);
    }
}
