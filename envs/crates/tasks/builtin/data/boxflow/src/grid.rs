//! Arranging the children of a grid.

use std::ops::Range;

use crate::layout::Arrangement;
use crate::measure::slot_height;
use crate::{
    box_width, outer_widths, place_cells, size_tracks, total_with_gaps, track_bounds, Align, Area,
    Axis, CellRequest, Demand, Justify, Node, Rect, Style, Track, Widths,
};

/// Returns the `given` tracks, and as many auto tracks after them as it takes to have
/// at least `count`.
fn pad_tracks(given: &[Track], count: usize) -> Vec<Track> {
    let mut tracks = given.to_vec();
    tracks.resize(count.max(given.len()), Track::Auto);
    tracks
}

/// Returns the start and the length of a non-empty range of tracks, from the start of
/// its first to the end of its last, with whatever lies between them.
fn span_of(range: Range<usize>, starts: &[usize], sizes: &[usize]) -> (usize, usize) {
    let (start, last) = (starts[range.start], range.end - 1);
    (start, starts[last] + sizes[last] - start)
}

/// A grid whose children have their areas.
struct Table<'a> {
    style: &'a Style,
    /// The style's columns, or one auto column if it has none.
    columns: Vec<Track>,
    /// The flow, each child with its area.
    cells: Vec<(&'a Node, Area)>,
}

impl<'a> Table<'a> {
    /// Places the flow of `grid` in its columns, by [`place_cells`].
    fn new(grid: &'a Node) -> Table<'a> {
        let columns = pad_tracks(&grid.style.columns, 1);
        let children = grid.flow();
        let requests: Vec<CellRequest> = children.iter().map(|child| child.style.cell).collect();
        let areas = place_cells(&requests, columns.len(), grid.style.dense);
        Table {
            style: &grid.style,
            columns,
            cells: children.into_iter().zip(areas).collect(),
        }
    }

    /// Returns what each cell demands of its columns: the child's [`outer_widths`].
    fn column_demands(&self) -> Vec<Demand> {
        let demand = |&(child, area): &(&Node, Area)| {
            let Widths { min, max } = outer_widths(child);
            Demand {
                tracks: area.x..area.right(),
                min,
                max,
            }
        };
        self.cells.iter().map(demand).collect()
    }

    /// Returns the left side and the width of each cell, in content that is `width`
    /// wide. The columns are sized in that space and placed by the style's `justify`.
    /// A cell of several columns includes the space that this puts between them.
    fn cell_columns(&self, width: usize) -> Vec<(usize, usize)> {
        let gap = self.style.column_gap;
        let sizes = size_tracks(&self.columns, &self.column_demands(), gap, Some(width));
        let starts = self.style.justify.positions(&sizes, width, gap);
        self.cells
            .iter()
            .map(|(_, area)| span_of(area.x..area.right(), &starts, &sizes))
            .collect()
    }

    /// Returns the height of each row, sized in `height`. `across` is the result of
    /// `cell_columns`.
    ///
    /// The rows are all those of the style, even if empty, and auto rows down to the
    /// last that a cell covers. As both `min` and `max`, a cell demands the height of
    /// its child's slot, unstretched and with no basis, at the [`box_width`] that the
    /// child has in the cell with its alignment.
    fn row_sizes(&self, across: &[(usize, usize)], height: Option<usize>) -> Vec<usize> {
        let mut demands = Vec::new();
        for (&(child, area), &(_, room)) in self.cells.iter().zip(across) {
            let width = box_width(child, room, child.style.align_in(self.style));
            let need = slot_height(child, width, None, None);
            demands.push(Demand {
                tracks: area.y..area.bottom(),
                min: need,
                max: need,
            });
        }
        let count = demands
            .iter()
            .map(|demand| demand.tracks.end)
            .max()
            .unwrap_or(0);
        size_tracks(
            &pad_tracks(&self.style.rows, count),
            &demands,
            self.style.row_gap,
            height,
        )
    }
}

/// Returns the slot of `child` in `cell`. The cell's size is the room for its box, and
/// the basis of its percentages. `align` holds for both axes: `Stretch` stretches it
/// both ways, and the slot is placed in the cell by `align` both ways.
fn fit_in_cell(child: &Node, cell: Rect, align: Align) -> Rect {
    let inner = box_width(child, cell.width, align);
    let width = inner + child.style.margin.along(Axis::Horizontal);
    let stretch_to = (align == Align::Stretch).then_some(cell.height);
    let height = slot_height(child, inner, Some(cell.height), stretch_to);
    Rect::new(
        cell.x + align.offset(width, cell.width),
        cell.y + align.offset(height, cell.height),
        width,
        height,
    )
}

/// Returns the widths of a grid's content: the least and the most sizes of its
/// columns, by [`track_bounds`], each added up with the column gaps.
pub fn grid_widths(grid: &Node) -> Widths {
    let (table, gap) = (Table::new(grid), grid.style.column_gap);
    let (least, most) = track_bounds(&table.columns, &table.column_demands(), gap);
    Widths {
        min: total_with_gaps(&least, gap),
        max: total_with_gaps(&most, gap),
    }
}

/// Arranges the flow of a grid in content of this size. The rows follow each other
/// from the top, a row gap apart, whatever `justify` says, and each child is fitted in
/// its cell by its alignment. The result's height is that of the rows and their gaps.
pub fn arrange_grid(grid: &Node, width: usize, height: Option<usize>) -> Arrangement {
    let table = Table::new(grid);
    let across = table.cell_columns(width);
    let sizes = table.row_sizes(&across, height);
    let total = total_with_gaps(&sizes, grid.style.row_gap);
    let starts = Justify::Start.positions(&sizes, total, grid.style.row_gap);
    let mut slots = Vec::new();
    for (&(child, area), (x, width)) in table.cells.iter().zip(across) {
        let (y, height) = span_of(area.y..area.bottom(), &starts, &sizes);
        slots.push(fit_in_cell(
            child,
            Rect::new(x, y, width, height),
            child.style.align_in(&grid.style),
        ));
    }
    Arrangement {
        slots,
        height: total,
    }
}
