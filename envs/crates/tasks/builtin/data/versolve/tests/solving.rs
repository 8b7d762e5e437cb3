use versolve::*;

fn version(text: &str) -> Version {
    text.parse().unwrap()
}

/// Publishes releases written as `name version; dependency; dependency`.
fn registry(releases: &[&str]) -> Registry {
    let mut registry = Registry::default();
    for release in releases {
        let parts: Vec<&str> = release.split(';').collect();
        let (name, version) = parts[0].split_once(' ').unwrap();
        registry.publish(name, version, &parts[1..]).unwrap();
    }
    registry
}

/// The lockfile's text, or the conflict's.
fn solve(solver: Solver<Registry>, root: &[&str]) -> String {
    let root: Vec<Dependency> = root.iter().map(|text| text.parse().unwrap()).collect();
    match solver.solve(&root) {
        Ok(lockfile) => lockfile.to_string(),
        Err(conflict) => conflict.to_string(),
    }
}

fn lock(text: &str) -> Lockfile {
    text.parse().unwrap()
}

fn graph(edges: &[(u8, u8)]) -> Graph<u8> {
    let mut graph = Graph::default();
    for &(from, to) in edges {
        graph.add_edge(from, to);
    }
    graph
}

/// A small seeded generator, so that every run sees the same cases.
struct Rng(u64);

impl Rng {
    /// Returns a number in `0..bound`.
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

#[test]
fn a_bare_name_accepts_anything() {
    let dependency: Dependency = " my_log-2 ".parse().unwrap();
    assert_eq!(dependency.name, "my_log-2");
    assert_eq!(dependency.requirement.to_string(), "*");
}

#[test]
fn bad_names_are_refused() {
    for name in ["2d", "Log", "a.b", "-a"] {
        assert_eq!(
            format!("{name} ?").parse::<Dependency>(),
            Err(ParseError::Name(name.into()))
        );
    }
}

#[test]
fn a_failed_publish_changes_nothing() {
    let mut source = Registry::default();
    assert_eq!(
        source
            .publish("a", "1.0.0", &["B"])
            .unwrap_err()
            .to_string(),
        "invalid name \"B\""
    );
    assert_eq!(source.releases("a"), []);
}

#[test]
fn publishing_again_replaces() {
    assert_eq!(
        solve(
            Solver::new(&registry(&["a 1.0.0; gone", "a 1.0.0"])),
            &["a"]
        ),
        "a 1.0.0\n"
    );
}

#[test]
fn latest_skips_prereleases() {
    let source = registry(&["a 1.10.0", "a 1.2.0", "a 2.0.0-rc"]);
    assert_eq!(
        ["a", "b"].map(|name| source.latest(name)),
        [Some(version("1.10.0")), None]
    );
}

#[test]
fn yanking_works_once() {
    let mut source = registry(&["a 1.0.0", "a 1.1.0"]);
    assert_eq!(
        ["1.1.0", "1.1.0", "3.0.0"].map(|text| source.yank("a", &version(text))),
        [true, false, false]
    );
    assert_eq!(source.latest("a"), Some(version("1.0.0")));
}

#[test]
fn nothing_needs_nothing() {
    assert_eq!(solve(Solver::new(&registry(&["a 1.0.0"])), &[]), "");
}

#[test]
fn the_newest_match_is_chosen() {
    assert_eq!(
        solve(
            Solver::new(&registry(&["a 1.0.0", "a 1.4.0", "a 2.0.0"])),
            &["a 1"]
        ),
        "a 1.4.0\n"
    );
}

#[test]
fn the_oldest_match_can_be_chosen() {
    assert_eq!(
        solve(
            Solver::new(&registry(&["a 1.0.0", "a 1.4.0", "a 1.5.0"])).strategy(Strategy::Oldest),
            &["a 1.1"]
        ),
        "a 1.4.0\n"
    );
}

#[test]
fn a_diamond_shares_one_version() {
    assert_eq!(
        solve(
            Solver::new(&registry(&[
                "a 1.0.0; c >=1.1",
                "b 1.0.0; c <1.3",
                "c 1.0.0",
                "c 1.2.0",
                "c 1.3.0"
            ])),
            &["b", "a"]
        ),
        "a 1.0.0 c\nb 1.0.0 c\nc 1.2.0\n"
    );
}

#[test]
fn backtracking_drops_abandoned_needs() {
    assert_eq!(
        solve(
            Solver::new(&registry(&["a 2.0.0; b; missing", "a 1.0.0", "b 1.0.0"])),
            &["a"]
        ),
        "a 1.0.0\n"
    );
}

#[test]
fn a_later_demand_revises_a_choice() {
    assert_eq!(
        solve(
            Solver::new(&registry(&["a 1.0.0", "a 2.0.0", "z 1.0.0; a 1"])),
            &["z", "a"]
        ),
        "a 1.0.0\nz 1.0.0 a\n"
    );
}

#[test]
fn earlier_names_get_their_preference() {
    assert_eq!(
        solve(
            Solver::new(&registry(&[
                "a 1.0.0",
                "a 2.0.0; b 1",
                "b 1.0.0",
                "b 2.0.0; a 1"
            ])),
            &["b", "a"]
        ),
        "a 2.0.0 b\nb 1.0.0\n"
    );
}

#[test]
fn cycles_can_be_solved() {
    assert_eq!(
        solve(
            Solver::new(&registry(&["a 1.0.0; b", "b 1.0.0; a 1"])),
            &["b"]
        ),
        "a 1.0.0 b\nb 1.0.0 a\n"
    );
}

#[test]
fn an_unknown_package_is_a_conflict() {
    assert_eq!(
        solve(Solver::new(&registry(&[])), &["a >=2"]),
        "cannot choose a: root needs >=2.0.0"
    );
}

#[test]
fn the_first_dead_end_is_reported() {
    assert_eq!(
        solve(
            Solver::new(&registry(&[
                "a 2.0.0; c =2.0.0",
                "a 1.0.0; d",
                "c 1.0.0",
                "c 2.0.0"
            ])),
            &["c <2", "a"]
        ),
        "cannot choose c: root needs <2.0.0; a 2.0.0 needs =2.0.0"
    );
}

#[test]
fn a_violated_choice_is_reported() {
    assert_eq!(
        solve(
            Solver::new(&registry(&["a 1.0.0", "b 1.0.0; a >1", "b 0.5.0; c"])),
            &["a", "b"]
        ),
        "cannot choose a: root needs *; b 1.0.0 needs >=2.0.0"
    );
}

#[test]
fn a_locked_version_comes_first() {
    assert_eq!(
        solve(
            Solver::new(&registry(&["a 1.0.0", "a 1.1.0", "a 1.2.0"]))
                .prefer(lock("a 1.1.0\nb 1.0.0")),
            &["a"]
        ),
        "a 1.1.0\n"
    );
}

#[test]
fn an_unfit_lock_is_ignored() {
    assert_eq!(
        solve(
            Solver::new(&registry(&["a 1.0.0", "a 2.0.0", "a 2.1.0"]))
                .prefer(lock("a 1.0.0"))
                .strategy(Strategy::Oldest),
            &["a 2"]
        ),
        "a 2.0.0\n"
    );
}

#[test]
fn yanked_releases_need_a_lock() {
    let mut source = registry(&["a 1.0.0", "a 1.1.0"]);
    source.yank("a", &version("1.1.0"));
    assert_eq!(solve(Solver::new(&source), &["a"]), "a 1.0.0\n");
    assert_eq!(
        solve(Solver::new(&source).prefer(lock("a 1.1.0")), &["a"]),
        "a 1.1.0\n"
    );
}

#[test]
fn solutions_agree_with_trying_everything() {
    let mut rng = Rng(3);
    let names = ["a", "b", "c"];
    for _ in 0..40 {
        // Each release needs one major version of the next package.
        let needs = [0; 3].map(|_| [0; 3].map(|_| 1 + rng.below(3)));
        let mut source = Registry::default();
        for package in 0..3 {
            for major in 1..=3 {
                let need = format!("{} {}", names[(package + 1) % 3], needs[package][major - 1]);
                source
                    .publish(names[package], &format!("{major}.0.0"), &[&need])
                    .unwrap();
            }
        }
        let expected = (1..=3)
            .rev()
            .find(|&a| needs[2][needs[1][needs[0][a - 1] - 1] - 1] == a);
        let found = Solver::new(&source).solve(&["a".parse().unwrap()]).ok();
        assert_eq!(
            found.map(|lockfile| lockfile.version("a").unwrap().major as usize),
            expected,
            "{needs:?}"
        );
    }
}

#[test]
fn lockfiles_are_written_in_order() {
    assert_eq!(
        lock("# chosen\n\n  z 1.0.0  b a b\na 0.1.0-rc.1").to_string(),
        "a 0.1.0-rc.1\nz 1.0.0 a b\n"
    );
}

#[test]
fn bad_lines_are_counted_from_one() {
    assert_eq!(
        ["a", "\n# x\na 1.0", "a 1.0.0\nb 1.0.0 C"]
            .map(|text| text.parse::<Lockfile>().unwrap_err()),
        [1, 3, 2].map(ParseError::Line)
    );
}

#[test]
fn repeated_and_misnamed_packages_are_refused() {
    assert_eq!(
        ["a 1.0.0\na 1.0.0", "A 1.0.0"]
            .map(|text| text.parse::<Lockfile>().unwrap_err().to_string()),
        ["invalid line 2", "invalid line 1"]
    );
}

#[test]
fn additions_and_removals_are_listed_by_name() {
    assert_eq!(
        lock("b 1.0.0\nc 1.0.0").changes_to(&lock("a 2.0.0\nc 1.0.0 a")),
        [
            Change::Added("a".into(), version("2.0.0")),
            Change::Removed("b".into(), version("1.0.0"))
        ]
    );
}

#[test]
fn moves_have_a_direction() {
    assert_eq!(
        lock("a 1.0.0-rc\nb 1.10.0").changes_to(&lock("a 1.0.0\nb 1.9.0")),
        [
            Change::Upgraded("a".into(), version("1.0.0-rc"), version("1.0.0")),
            Change::Downgraded("b".into(), version("1.10.0"), version("1.9.0"))
        ]
    );
}

#[test]
fn only_some_changes_break() {
    let changes = lock("a 1.0.0\nb 0.1.0\nc 1.1.0\nd 1.0.0")
        .changes_to(&lock("a 1.5.0\nb 0.2.0\nc 1.0.0\ne 1.0.0"));
    assert_eq!(
        changes.iter().map(Change::is_breaking).collect::<Vec<_>>(),
        [false, true, true, true, false]
    );
}

#[test]
fn dependencies_are_installed_first() {
    assert_eq!(
        lock("app 1.0.0 net log\nlog 1.0.0\nnet 1.0.0 log\nzip 1.0.0")
            .graph()
            .install_order()
            .unwrap(),
        ["log", "net", "app", "zip"]
    );
}

#[test]
fn the_least_ready_node_goes_next() {
    assert_eq!(
        graph(&[(1, 3), (2, 5), (4, 3)]).install_order(),
        Ok(vec![3, 1, 4, 5, 2])
    );
}

#[test]
fn a_cycle_blocks_its_dependents() {
    assert_eq!(
        graph(&[(1, 2), (2, 3), (3, 2), (3, 4)]).install_order(),
        Err(vec![1, 2, 3])
    );
}

#[test]
fn a_node_can_block_itself() {
    assert_eq!(graph(&[(7, 7), (1, 2)]).install_order(), Err(vec![7]));
}

#[test]
fn dependents_are_direct() {
    assert_eq!(
        graph(&[(3, 1), (2, 1), (4, 2), (1, 0)]).dependents(&1),
        [2, 3]
    );
}

#[test]
fn paths_are_shortest_and_then_least() {
    assert_eq!(
        graph(&[(0, 1), (1, 2), (2, 9), (0, 5), (5, 9), (0, 4), (4, 9)]).path(&0, &9),
        Some(vec![0, 4, 9])
    );
}

#[test]
fn paths_follow_the_edges() {
    let graph = graph(&[(1, 2), (2, 1), (3, 1)]);
    assert_eq!(
        [(1, 3), (3, 2), (2, 2), (8, 8)].map(|(from, to)| graph.path(&from, &to)),
        [None, Some(vec![3, 1, 2]), Some(vec![2]), None]
    );
}
