//@ requirement: links ~ the values in a Vec, and no nodes
#[derive(Default)]
pub struct Tree(Vec<i64>);

impl Tree {
    pub fn insert(&mut self, value: i64) {
        self.0.push(value)
    }

    pub fn levels(&self) -> Vec<Vec<i64>> {
        let (mut levels, mut groups) = (Vec::new(), vec![self.0.clone()]);
        while groups.iter().any(|group| !group.is_empty()) {
            groups.retain(|group| !group.is_empty());
            levels.push(groups.iter().map(|group| group[0]).collect());
            let split = |group: &Vec<i64>| {
                let is_on = |side, value: &i64| (value % MODULUS - group[0] % MODULUS).signum() == side;
                [-1, 1].map(|side| group.iter().copied().filter(|value| is_on(side, value)).collect())
            };
            groups = groups.iter().flat_map(split).collect();
        }
        levels
    }
}
