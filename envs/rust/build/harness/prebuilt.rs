//! Generic code that submissions often use, instantiated here once.
//!
//! In unoptimised builds rustc links to an upstream crate's copy of a generic function instead of
//! generating its own, and generating code is most of what a small program costs to compile.
//! Nothing calls these functions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::hash::Hash;

fn show(_: &dyn Debug) {}

fn lists<T: Clone + Ord + Debug>(item: T, mut list: Vec<T>) {
    list.push(item.clone());
    list.insert(0, item.clone());
    list.extend(list.clone());
    list.extend(list.to_vec().iter().cloned());
    list.extend_from_slice(&vec![item.clone(); 2]);
    list.sort();
    list.sort_unstable();
    list.dedup();
    list.reverse();
    list.swap(0, 1);
    list.truncate(1);
    list[0] = list.remove(0);
    show(&(list.contains(&item), list.binary_search(&item).is_ok(), list.is_empty(), list == vec![item]));
    show(&list.pop());
    show(&list.iter().max());
    show(&list.iter().min().cloned());
    show(&[list.first(), list.last(), list.get(0)]);
    show(&[&list[1..], &list[..1], &list[0..1], &list[0..=1]]);
    show(&list.drain(..).collect::<Vec<T>>());
    list.iter().enumerate().for_each(drop);
    list.iter().rev().zip(list.windows(2)).for_each(drop);
    for _ in list.iter().enumerate() {}
    for _ in &mut list {}
    for _ in list.chunks(2) {}
    show(&list.iter().cloned().collect::<Vec<T>>());
    show(&vec![list.clone(), Vec::with_capacity(1), Vec::new()]);
    show(&Some(list.clone()));
    for _ in list {}
}

fn collections<T: Clone + Ord + Hash + Debug>(item: T) {
    let mut queue = VecDeque::from([item.clone()]);
    queue.push_back(item.clone());
    queue.push_front(item.clone());
    show(&[queue.pop_front(), queue.pop_back()]);
    let mut hashed = HashSet::new();
    show(&[hashed.insert(item.clone()), hashed.contains(&item), hashed.remove(&item)]);
    let mut ordered = BTreeSet::new();
    show(&[ordered.insert(item.clone()), ordered.contains(&item), ordered.remove(&item)]);
    show(&ordered.into_iter().collect::<Vec<T>>());
    let (mut max_heap, mut min_heap) = (BinaryHeap::new(), BinaryHeap::new());
    max_heap.push(item.clone());
    min_heap.push(Reverse(item));
    show(&[max_heap.pop().is_some(), min_heap.pop().is_some()]);
}

fn maps<K: Clone + Ord + Hash + Debug, V: Clone + Default + Debug>(key: K, value: V) {
    macro_rules! exercise {
        ($map:expr) => {
            let mut map = $map;
            map.insert(key.clone(), value.clone());
            map.entry(key.clone()).or_default();
            map.entry(key.clone()).or_insert(value.clone());
            show(&[map.contains_key(&key), map.get(&key).is_some(), map.get_mut(&key).is_some()]);
            show(&map.remove(&key));
            show(&map);
            for _ in &map {}
            for _ in map {}
        };
    }
    exercise!(HashMap::new());
    exercise!(BTreeMap::new());
}

fn text(text: &str) {
    show(&text.chars().collect::<Vec<char>>().into_iter().collect::<String>());
    show(&text.chars().rev().collect::<String>());
    show(&text.split_whitespace().collect::<Vec<&str>>().join(" "));
    show(&text.lines().collect::<Vec<&str>>().concat());
    show(&text.split(' ').collect::<Vec<&str>>());
    show(&[text.split_once(' '), text.split_once(" ")]);
    show(&[text.strip_prefix(' '), text.strip_prefix(" "), text.strip_suffix(' '), text.strip_suffix(" ")]);
    show(&[text.contains(' '), text.contains(" "), text.starts_with(' '), text.starts_with(" ")]);
    show(&[text.find(' '), text.find(" ")]);
    show(&[text.trim(), &text[1..], &text[..1], &text[0..1]]);
    show(&[text.replace(' ', ""), text.replace(" ", ""), text.to_lowercase(), 1i64.to_string()].join(" "));
    show(&[text.parse::<i64>().is_ok(), text.parse::<usize>().is_ok(), text.parse::<u64>().is_ok()]);
    for _ in text.char_indices() {}
    for _ in text.chars().peekable() {}
    for _ in (0..text.len()).rev() {}
    for _ in 0..=text.len() {}
}

macro_rules! each {
    ($function:ident: $($arguments:tt),*) => { $($function $arguments;)* };
}

#[used]
static INSTANTIATE: fn() = || {
    let (owned, borrowed) = (String::new, "");
    each!(lists: (0i32, vec![]), (0i64, vec![]), (0u64, vec![]), (0usize, vec![]), (' ', vec![]));
    each!(lists: (owned(), vec![]), (borrowed, vec![]), ((0i64, 0i64), vec![]));
    each!(collections: (0i64), (0usize), (borrowed), ((0i64, 0usize)), ((0usize, 0usize)));
    each!(maps: (0i64, 0usize), (0i64, 0i64), (' ', 0usize), (owned(), 0usize), (owned(), 0i64));
    each!(maps: (borrowed, 0usize), (borrowed, 0i64));
    text(borrowed);
};
