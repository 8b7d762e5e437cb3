//@ nodes in an arena, linked by index
#[derive(Default)]
pub struct Tree(Vec<(i64, [Option<usize>; 2])>);

impl Tree {
    pub fn insert(&mut self, value: i64) {
        let (mut at, new) = (0, self.0.len());
        while let Some((held, children)) = self.0.get_mut(at) {
            if *held % MODULUS == value % MODULUS {
                return;
            }
            at = *children[usize::from(value % MODULUS > *held % MODULUS)].get_or_insert(new);
        }
        self.0.push((value, [None; 2]));
    }

    pub fn levels(&self) -> Vec<Vec<i64>> {
        let below = |row: &Vec<usize>| Some(row.iter().flat_map(|&at| self.0[at].1).flatten().collect());
        let rows = std::iter::successors(Some((0..self.0.len().min(1)).collect()), below);
        rows.take_while(|row| !row.is_empty()).map(|row| row.iter().map(|&at| self.0[at].0).collect()).collect()
    }
}

//@ an enum whose root holds a value
#[derive(Default)]
pub enum Tree {
    #[default]
    Leaf,
    Node(i64, Box<Tree>, Box<Tree>),
}

impl Tree {
    pub fn insert(&mut self, value: i64) {
        match self {
            Tree::Leaf => *self = Tree::Node(value, Box::default(), Box::default()),
            Tree::Node(held, left, _) if value % MODULUS < *held % MODULUS => left.insert(value),
            Tree::Node(held, _, right) if value % MODULUS > *held % MODULUS => right.insert(value),
            Tree::Node(..) => {}
        }
    }

    pub fn levels(&self) -> Vec<Vec<i64>> {
        let Tree::Node(value, left, right) = self else { return Vec::new() };
        let mut levels = vec![vec![*value]];
        for (depth, row) in (1..).zip(left.levels()).chain((1..).zip(right.levels())) {
            levels.resize(levels.len().max(depth + 1), Vec::new());
            levels[depth].extend(row);
        }
        levels
    }
}
