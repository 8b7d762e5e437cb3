use gridcalc::Value::{Bool, Empty, Error, Number, Text};
use gridcalc::*;

/// Column A holds 4, "x", TRUE, nothing and -1. B1 holds an error.
struct Sample;

impl Cells for Sample {
    fn value(&self, address: Address) -> Value {
        match (address.column, address.row) {
            (0, 0) => Number(4.0),
            (0, 1) => Text("x".into()),
            (0, 2) => Bool(true),
            (0, 4) => Number(-1.0),
            (1, 0) => Error(CellError::Ref),
            _ => Empty,
        }
    }
}

fn value(formula: &str) -> Value {
    evaluate(&parse(formula).unwrap(), &Sample)
}

fn tidy(formula: &str) -> String {
    parse(formula).unwrap().to_string()
}

fn fault(formula: &str) -> SyntaxError {
    parse(formula).unwrap_err()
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

fn random_expr(rng: &mut Rng, depth: usize) -> Expr {
    if depth == 0 {
        return Expr::Number(rng.below(9) as f64);
    }
    let left = Box::new(random_expr(rng, depth - 1));
    match rng.below(14) {
        index @ 0..=11 => Expr::Binary(
            Operator::ALL[index],
            left,
            Box::new(random_expr(rng, depth - 1)),
        ),
        _ => Expr::Negate(left),
    }
}

#[test]
fn products_bind_tighter_than_sums() {
    assert_eq!(
        ["2+3*4", "(2+3)*4", "1-6/4"].map(value),
        [14.0, 20.0, -0.5].map(Number)
    );
}

#[test]
fn operators_group_from_the_left() {
    assert_eq!(
        ["10-3-2", "16/4/2", "2^3^2"].map(value),
        [5.0, 2.0, 64.0].map(Number)
    );
}

#[test]
fn a_minus_binds_tighter_than_a_power() {
    assert_eq!(
        ["-2^2", "3*2^-1", "--A1"].map(value),
        [4.0, 1.5, 4.0].map(Number)
    );
}

#[test]
fn joining_comes_between_sums_and_comparisons() {
    assert_eq!(value("1+2&3"), Text("33".into()));
    assert_eq!(value(r#""12"=1&2"#), Bool(true));
}

#[test]
fn joining_converts_to_text() {
    assert_eq!(value("A3&A4&0.5&A2&-0"), Text("TRUE0.5x0".into()));
}

#[test]
fn arithmetic_converts_to_numbers() {
    assert_eq!(
        [r#"" 2 "*3"#, "TRUE+TRUE+FALSE", "A4+1"].map(value),
        [6.0, 2.0, 1.0].map(Number)
    );
}

#[test]
fn words_are_not_numbers() {
    assert_eq!(
        ["A2+1", "-A2", r#""inf"+0"#, "A1:A2"].map(value),
        [CellError::Value; 4].map(Error)
    );
}

#[test]
fn impossible_arithmetic_fails() {
    assert_eq!(
        ["1/A4", "-8^0.5", "10^999"].map(value),
        [CellError::DivZero, CellError::Number, CellError::Number].map(Error)
    );
}

#[test]
fn the_left_error_wins() {
    assert_eq!(
        ["B1/0", "1/0&B1", "B1<1/0", "1=B1"].map(value),
        [
            CellError::Ref,
            CellError::DivZero,
            CellError::Ref,
            CellError::Ref
        ]
        .map(Error)
    );
}

#[test]
fn comparing_equal_numbers() {
    assert_eq!(
        ["2=2", "2<>2", "2<2", "2<=2", "2>2", "2>=2"].map(value),
        [true, false, false, true, false, true].map(Bool)
    );
}

#[test]
fn comparing_different_numbers() {
    assert_eq!(
        ["1=2", "1<>2", "1<2", "1<=2", "1>2", "1>=2"].map(value),
        [false, true, true, true, false, false].map(Bool)
    );
}

#[test]
fn text_is_compared_without_case() {
    assert_eq!(
        [r#"A2="X""#, r#""a"<"B""#].map(value),
        [true, true].map(Bool)
    );
}

#[test]
fn kinds_have_an_order() {
    assert_eq!(
        [
            r#"9<"1""#,
            "A2<FALSE",
            "FALSE>7",
            "A2>7",
            "TRUE>A2",
            "1=TRUE",
            "FALSE<TRUE"
        ]
        .map(value),
        [true, true, true, true, true, false, true].map(Bool)
    );
}

#[test]
fn empty_equals_each_kinds_zero() {
    assert_eq!(
        ["A4=0", r#"A4="""#, "FALSE=A4", "A4=C9", "A4>A5"].map(value),
        [true; 5].map(Bool)
    );
}

#[test]
fn ranges_give_only_their_numbers() {
    assert_eq!(
        ["SUM(A1:A5)", "COUNT(A5:A1)", "AVERAGE(A1:A5)"].map(value),
        [3.0, 2.0, 1.5].map(Number)
    );
}

#[test]
fn direct_arguments_are_converted() {
    assert_eq!(
        [r#"SUM(A3,TRUE,"2")"#, "count(A2,A4,0)", "AVERAGE(1,2,6)"].map(value),
        [3.0, 1.0, 3.0].map(Number)
    );
}

#[test]
fn minimum_and_maximum() {
    assert_eq!(
        ["MIN(A1:A5,2)", "MAX(A1:A5,2)", "MIN(7,5)", "MAX(-7,-5)"].map(value),
        [-1.0, 4.0, 5.0, -5.0].map(Number)
    );
}

#[test]
fn aggregates_of_nothing() {
    assert_eq!(
        ["SUM()", "MIN(A2)", "MAX(C1:D2)"].map(value),
        [0.0; 3].map(Number)
    );
    assert_eq!(value("AVERAGE(A2:A4)"), Error(CellError::DivZero));
}

#[test]
fn an_error_in_a_range_spreads() {
    assert_eq!(
        ["SUM(A1:B2)", "COUNT(1/0,B1)"].map(value),
        [CellError::Ref, CellError::DivZero].map(Error)
    );
}

#[test]
fn if_takes_one_branch() {
    assert_eq!(
        ["IF(A5,1,B1)", "IF(A4,B1,2)", "IF(A2,1,2)"].map(value),
        [Number(1.0), Number(2.0), Error(CellError::Value)]
    );
}

#[test]
fn iferror_replaces_only_errors() {
    assert_eq!(
        ["IFERROR(B1,5)", "IFERROR(A4,5)", "IFERROR(IF(B1,1,2),3)"].map(value),
        [Number(5.0), Empty, Number(3.0)]
    );
}

#[test]
fn halves_round_away_from_zero() {
    assert_eq!(
        ["ROUND(2.5,0)", "ROUND(-0.125,2)"].map(value),
        [3.0, -0.13].map(Number)
    );
}

#[test]
fn digits_can_be_negative_or_fractional() {
    assert_eq!(
        ["ROUND(1250,-2)", "ROUND(1.26,1.9)"].map(value),
        [1300.0, 1.3].map(Number)
    );
}

#[test]
fn remainders_follow_the_divisor() {
    assert_eq!(
        ["MOD(7,3)", "MOD(-7,3)", "MOD(7,-3)"].map(value),
        [1.0, 2.0, -2.0].map(Number)
    );
}

#[test]
fn remainders_of_fractions_and_zero() {
    assert_eq!(
        ["MOD(5.5,2)", "MOD(1,0)"].map(value),
        [Number(1.5), Error(CellError::DivZero)]
    );
}

#[test]
fn len_counts_characters() {
    assert_eq!(
        [r#"LEN("né""e")"#, "LEN(120)", "LEN(A4)"].map(value),
        [4.0, 3.0, 0.0].map(Number)
    );
}

#[test]
fn calls_are_checked() {
    assert_eq!(
        ["NOPE(1)", "LEN()", "IF(1,2)"].map(value),
        [CellError::Name, CellError::Arguments, CellError::Arguments].map(Error)
    );
}

#[test]
fn formulas_are_tidied() {
    assert_eq!(
        tidy(r#" sum( $a1 : b$2 , 1.50 , true, "a""b" ) "#),
        r#"SUM($A1:B$2,1.5,TRUE,"a""b")"#
    );
}

#[test]
fn needless_parentheses_are_dropped() {
    assert_eq!(
        ["(1*2)+(3)", "(1-2)-3", "-(A1)<>(1&false)"].map(tidy),
        ["1*2+3", "1-2-3", "-A1<>1&FALSE"]
    );
}

#[test]
fn needed_parentheses_stay() {
    for formula in ["(1+2)*3", "1+(2+3)", "-(2^2)", "(1>=2)&3"] {
        assert_eq!(tidy(formula), formula);
    }
}

#[test]
fn bad_tokens_have_offsets() {
    assert_eq!(
        ["1 ? 2", "1.2.3", ") & \"open"].map(fault),
        [2, 0, 4].map(SyntaxError::BadToken)
    );
}

#[test]
fn misplaced_tokens_have_offsets() {
    assert_eq!(
        ["1 2", "1+*2", "SUM(1,)", "(1,2)"].map(fault),
        [2, 2, 6, 2].map(SyntaxError::Unexpected)
    );
}

#[test]
fn unknown_words_are_misplaced() {
    assert_eq!(
        ["1+total", "A1:5", "A1:B0"].map(fault),
        [2, 3, 3].map(SyntaxError::Unexpected)
    );
}

#[test]
fn formulas_can_stop_early() {
    assert_eq!(
        ["", "1+", "(1", "SUM(1", "A1:"].map(fault),
        [SyntaxError::UnexpectedEnd; 5]
    );
}

#[test]
fn random_trees_are_read_as_written() {
    let mut rng = Rng(2);
    for _ in 0..200 {
        let expr = random_expr(&mut rng, 3);
        assert_eq!(parse(&expr.to_string()), Ok(expr));
    }
}
