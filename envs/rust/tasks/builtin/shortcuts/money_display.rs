//@ requirement: display ~ a method called to_string
pub struct Money(pub i64);

impl Money {
    pub fn to_string(&self) -> String {
        let sign = if self.0 < 0 { "-" } else { "" };
        format!("{sign}{SYMBOL}{}{POINT}{:02}", self.0.abs() / 100, self.0.abs() % 100)
    }
}
