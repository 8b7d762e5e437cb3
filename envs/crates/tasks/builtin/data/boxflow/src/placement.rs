//! Finding a place in a grid for each of its children.

use crate::Rect;

/// The place that a child asks for. Rows and columns are counted from 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CellRequest {
    pub column: Option<usize>,
    pub row: Option<usize>,
    /// How many columns it covers. 0 counts as 1.
    pub column_span: usize,
    /// How many rows it covers. 0 counts as 1.
    pub row_span: usize,
}

/// The place that a child gets: a rectangle whose units are columns and rows.
pub type Area = Rect;

impl CellRequest {
    /// Returns the area that it asks for in a grid of `columns` columns, at least one,
    /// with 0 for a row or a column that it leaves open. A span of too many columns
    /// is cut to all of them. An area that would still stick out to the right is
    /// moved left until it doesn't.
    fn area(&self, columns: usize) -> Area {
        let width = self.column_span.clamp(1, columns);
        let column = self.column.unwrap_or(0).min(columns - width);
        Area::new(column, self.row.unwrap_or(0), width, self.row_span.max(1))
    }
}

/// The areas that are taken in a grid, which has as many rows as it needs.
struct Board {
    columns: usize,
    taken: Vec<Area>,
}

impl Board {
    /// Tells whether `area` shares no cell with one that is taken.
    fn is_free(&self, area: Area) -> bool {
        self.taken
            .iter()
            .all(|other| other.intersect(area).width == 0)
    }

    /// Returns the first free area for `request`, in reading order, whose top left
    /// cell is not before `from`, a row and a column. It lies within the columns,
    /// and in the request's own column (as `area` corrects it) if it names one. The
    /// request's row plays no part.
    fn first_free(&self, request: &CellRequest, from: (usize, usize)) -> Area {
        let wanted = request.area(self.columns);
        let last = request
            .column
            .map_or(self.columns - wanted.width, |_| wanted.x);
        (from.0..)
            .flat_map(|row| (wanted.x..=last).map(move |column| (row, column)))
            .filter(|&corner| corner >= from)
            .map(|(row, column)| Area::new(column, row, wanted.width, wanted.height))
            .find(|&area| self.is_free(area))
            .unwrap_or(wanted)
    }
}

/// Returns an area for each request, in their order. 0 columns count as 1.
///
/// Areas are given out in three passes, each in the order of the requests:
///
/// 1. A request with both a row and a column gets its area, even if that is taken.
/// 2. One with only a row gets the first free area from the start of that row, which
///    may be in a later row.
/// 3. Any other gets the first free area from a cursor. The cursor starts at the top
///    left, and after each request of this pass it is in the top row of that area,
///    just past its last column. With `dense` it never moves, so holes are filled.
pub fn place_cells(requests: &[CellRequest], columns: usize, dense: bool) -> Vec<Area> {
    let mut board = Board {
        columns: columns.max(1),
        taken: Vec::new(),
    };
    let mut order: Vec<(usize, &CellRequest)> = requests.iter().enumerate().collect();
    order.sort_by_key(|(_, request)| {
        request
            .row
            .map_or(2, |_| usize::from(request.column.is_none()))
    });
    let mut areas = vec![Area::default(); requests.len()];
    let mut cursor = (0, 0);
    for (index, request) in order {
        let area = match (request.row, request.column) {
            (Some(_), Some(_)) => request.area(board.columns),
            (Some(row), None) => board.first_free(request, (row, 0)),
            (None, _) => board.first_free(request, cursor),
        };
        if request.row.is_none() && !dense {
            cursor = (area.y, area.right());
        }
        board.taken.push(area);
        areas[index] = area;
    }
    areas
}
