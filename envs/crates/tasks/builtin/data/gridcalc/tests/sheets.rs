use gridcalc::Value::{Bool, Empty, Error, Number, Text};
use gridcalc::*;

fn at(name: &str) -> Address {
    Address::parse(name).unwrap()
}

fn sheet(inputs: &[(&str, &str)]) -> Sheet {
    let mut sheet = Sheet::default();
    for (name, input) in inputs {
        sheet.set(at(name), input).unwrap();
    }
    sheet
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
fn columns_are_named_by_letters() {
    assert_eq!(
        [0, 25, 26, 52, 701].map(column_name),
        ["A", "Z", "AA", "BA", "ZZ"]
    );
}

#[test]
fn column_names_are_read() {
    assert_eq!(
        ["a", "Z", "Ab", "", "AAA", "A_"].map(column_index),
        [Some(0), Some(25), Some(27), None, None, None]
    );
}

#[test]
fn addresses_count_from_zero() {
    assert_eq!(Address::parse("c12"), Some(Address { row: 11, column: 2 }));
    assert_eq!(format!("{:?}", at("zz9999")), "ZZ9999");
}

#[test]
fn bad_addresses_are_refused() {
    assert_eq!(
        ["A0", "A10000", "7", "B", "A1B"].map(Address::parse),
        [None; 5]
    );
}

#[test]
fn offsets_stay_on_the_sheet() {
    assert_eq!(
        [(-1, -1), (-2, 0), (0, -2)].map(|(rows, columns)| at("B2").offset(rows, columns)),
        [Some(at("A1")), None, None]
    );
    assert_eq!(
        [(1, 1), (2, 0), (0, 2)].map(|(rows, columns)| at("ZY9998").offset(rows, columns)),
        [Some(at("ZZ9999")), None, None]
    );
}

#[test]
fn dollars_have_two_places() {
    assert_eq!(
        ["$A$1", "A$1", "$$A1", "A$B1", "A1$"].map(|text| Reference::parse(text).is_some()),
        [true, true, false, false, false]
    );
}

#[test]
fn areas_take_any_corners() {
    assert_eq!(
        Area::new(at("C1"), at("B2")).cells(),
        ["B1", "C1", "B2", "C2"].map(at)
    );
}

#[test]
fn areas_include_their_edges() {
    assert_eq!(
        ["B2", "D5", "A3", "C6"].map(|name| Area::new(at("D5"), at("B2")).contains(at(name))),
        [true, true, false, false]
    );
}

#[test]
fn input_is_classified() {
    assert_eq!(
        ["", "fAlse", " -1.5", " hi ", "NaN"].map(Value::from_input),
        [
            Empty,
            Bool(false),
            Number(-1.5),
            Text(" hi ".into()),
            Text("NaN".into())
        ]
    );
}

#[test]
fn constants_have_no_formula() {
    let sheet = sheet(&[("A1", "true"), ("A2", "= a1")]);
    assert_eq!(sheet.value(at("A2")), Bool(true));
    assert_eq!(
        ["A1", "A2", "A3"].map(|name| sheet.formula(at(name))),
        [None, Some("=A1".into()), None]
    );
}

#[test]
fn an_edit_flows_down_a_chain() {
    let mut sheet = sheet(&[("A1", "=A2+1"), ("A2", "=-A3*2")]);
    assert_eq!(
        sheet.set(at("A3"), "5").unwrap(),
        ["A1", "A2", "A3"].map(at)
    );
    assert_eq!(sheet.value(at("A1")), Number(-9.0));
}

#[test]
fn a_diamond_is_computed_in_order() {
    let mut sheet = sheet(&[("A1", "=B1+C1"), ("B1", "=C1*10"), ("C1", "=D1")]);
    sheet.set(at("D1"), "2").unwrap();
    assert_eq!(sheet.value(at("A1")), Number(22.0));
}

#[test]
fn ranges_notice_new_cells() {
    let mut sheet = sheet(&[("D1", "=SUM(A1:C3)"), ("A1", "1")]);
    assert_eq!(sheet.set(at("B2"), "4").unwrap(), ["D1", "B2"].map(at));
    assert_eq!(sheet.value(at("D1")), Number(5.0));
}

#[test]
fn unchanged_values_are_not_reported() {
    let mut sheet = sheet(&[("A1", "1"), ("B1", "=A1>0")]);
    assert_eq!(sheet.set(at("A1"), "2").unwrap(), [at("A1")]);
    assert_eq!(sheet.set(at("A1"), "=1+1").unwrap(), []);
}

#[test]
fn a_syntax_error_changes_nothing() {
    let mut sheet = sheet(&[("A1", "3")]);
    assert_eq!(sheet.set(at("A1"), "=1)"), Err(SyntaxError::Unexpected(1)));
    assert_eq!(sheet.value(at("A1")), Number(3.0));
}

#[test]
fn replaced_formulas_stop_depending() {
    let mut sheet = sheet(&[("B1", "=A1"), ("A2", "=B1")]);
    assert_eq!(sheet.dependents(at("A1")), ["B1", "A2"].map(at));
    sheet.set(at("B1"), "7").unwrap();
    assert_eq!(sheet.dependents(at("A1")), []);
}

#[test]
fn a_range_can_contain_its_own_cell() {
    assert_eq!(
        sheet(&[("A2", "=IF(TRUE,1,SUM(A1:A3))")]).value(at("A2")),
        Error(CellError::Cycle)
    );
}

#[test]
fn readers_of_a_cycle_are_computed() {
    let sheet = sheet(&[("C1", "=IFERROR(A1,9)"), ("A1", "=B1"), ("B1", "=A1")]);
    assert_eq!(
        ["A1", "B1", "C1"].map(|name| sheet.value(at(name))),
        [
            Error(CellError::Cycle),
            Error(CellError::Cycle),
            Number(9.0)
        ]
    );
}

#[test]
fn breaking_a_cycle_heals_it() {
    let mut sheet = sheet(&[("A1", "=B1+1"), ("B1", "=A1")]);
    sheet.set(at("B1"), "").unwrap();
    assert_eq!(sheet.value(at("A1")), Number(1.0));
}

#[test]
fn copying_shifts_what_is_not_fixed() {
    let mut sheet = sheet(&[("F6", "=A1+$A1+A$1+-$A$1")]);
    sheet.copy(at("F6"), at("G9"));
    assert_eq!(sheet.formula(at("G9")).unwrap(), "=B4+$A4+B$1+-$A$1");
}

#[test]
fn copying_down_makes_a_running_total() {
    let mut sheet = sheet(&[("A1", "1"), ("A2", "2"), ("B1", "=SUM(A$1:A1)")]);
    assert_eq!(sheet.copy(at("B1"), at("B2")), [at("B2")]);
    assert_eq!(sheet.value(at("B2")), Number(3.0));
}

#[test]
fn references_can_fall_off_the_sheet() {
    let mut sheet = sheet(&[("C3", "=A2+SUM(B1:B2)+B2")]);
    sheet.copy(at("C3"), at("B2"));
    assert_eq!(sheet.formula(at("B2")).unwrap(), "=#REF!+SUM(#REF!)+A1");
    assert_eq!(sheet.value(at("B2")), Error(CellError::Ref));
}

#[test]
fn constants_and_blanks_are_copied() {
    let mut sheet = sheet(&[("A1", "hi"), ("B1", "=1")]);
    sheet.copy(at("A1"), at("C1"));
    sheet.copy(at("Z9"), at("B1"));
    assert_eq!(
        ["B1", "C1"].map(|name| sheet.value(at(name))),
        [Empty, Text("hi".into())]
    );
}

#[test]
fn random_edits_agree_with_computing_from_scratch() {
    let mut rng = Rng(9);
    let mut sheet = Sheet::default();
    let mut model = [(0, None); 6];
    for _ in 0..120 {
        // A cell is a constant plus, perhaps, a cell further down.
        let (row, constant, other) = (rng.below(6), rng.below(9), rng.below(6));
        model[row] = (constant, (other > row).then_some(other));
        let input = if other > row {
            format!("={constant}+A{}", other + 1)
        } else {
            constant.to_string()
        };
        sheet.set(at(&format!("A{}", row + 1)), &input).unwrap();
        let mut expected = [0.0; 6];
        for row in (0..6).rev() {
            expected[row] = model[row].0 as f64 + model[row].1.map_or(0.0, |other| expected[other]);
            assert_eq!(
                sheet.value(at(&format!("A{}", row + 1))).to_number(),
                Ok(expected[row])
            );
        }
    }
}
