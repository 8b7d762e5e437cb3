//! Arranging the children of rows and columns.

use crate::layout::Arrangement;
use crate::measure::{natural_height, slot_height};
use crate::{
    box_width, break_into_lines, natural_widths, resolve_flex, total_with_gaps, Align, Axis,
    FlexItem, Node, Rect, Style,
};

/// Makes the item for a box along `axis`. Its base is its own size if that resolves,
/// and otherwise `natural`. Its limits, `grow` and `shrink` are the style's.
fn flex_item(style: &Style, axis: Axis, basis: Option<usize>, natural: usize) -> FlexItem {
    FlexItem {
        base: style.extent(axis).size.resolve(basis).unwrap_or(natural),
        limits: style.limits(axis, basis),
        grow: style.grow,
        shrink: style.shrink.unwrap_or(1),
    }
}

/// Makes the item for a child of a row whose content is `width` wide, which is the
/// basis of its percentages. Its natural size is its natural maximum width.
///
/// A child without a `min-width` is kept from shrinking into its content: its minimum
/// is raised to the smallest of its natural minimum width, its base, and its maximum
/// if it has one. Any `min-width` but `auto` turns this off, even 0.
fn row_item(child: &Node, width: usize) -> FlexItem {
    let natural = natural_widths(child);
    let mut item = flex_item(&child.style, Axis::Horizontal, Some(width), natural.max);
    if child.style.width.min.resolve(Some(width)).is_none() {
        let floor = natural.min.min(item.base);
        item.limits = item
            .limits
            .at_least(item.limits.max.map_or(floor, |max| floor.min(max)));
    }
    item
}

/// Returns, for each of `children`, its entry in `sizes` plus its margin along `axis`.
fn with_margins(children: &[&Node], sizes: &[usize], axis: Axis) -> Vec<usize> {
    children
        .iter()
        .zip(sizes)
        .map(|(child, size)| size + child.style.margin.along(axis))
        .collect()
}

/// Lays one line of a row or a column along `axis`, in `space` cells. Returns the
/// start and the size of each child's slot. There is an item for each child.
///
/// The boxes share, by [`resolve_flex`], what their margins and the parent's gaps along
/// that axis leave of the space. The parent's `justify` then places the slots. If the
/// parent is reversed, the slots are mirrored, within the space or, if they overflow
/// it, within the length that they reach. Margins stay on their own sides.
fn lay_line(
    parent: &Style,
    children: &[&Node],
    items: &[FlexItem],
    axis: Axis,
    space: usize,
) -> Vec<(usize, usize)> {
    let gap = match axis {
        Axis::Horizontal => parent.column_gap,
        Axis::Vertical => parent.row_gap,
    };
    let margins: Vec<usize> = children
        .iter()
        .map(|child| child.style.margin.along(axis))
        .collect();
    let boxes = resolve_flex(items, space.saturating_sub(total_with_gaps(&margins, gap)));
    let slots = with_margins(children, &boxes, axis);
    let reach = space.max(total_with_gaps(&slots, gap));
    let starts = parent.justify.positions(&slots, space, gap);
    let place = |(start, size): (usize, usize)| {
        if parent.reverse {
            (reach - start - size, size)
        } else {
            (start, size)
        }
    };
    starts.into_iter().zip(slots).map(place).collect()
}

/// Gives heights to one line of a row, whose top is at 0. `spans` has the start and
/// the width of each child's slot. `height` is that of the row's content, if known,
/// and the basis of the children's percentages.
///
/// In a row that doesn't wrap, a known `height` is the line's. Otherwise the line is as
/// high as its highest slot, with nothing stretched. A child that is aligned by
/// `Stretch` is then stretched to the line, and each slot is placed in the line by its
/// alignment. Returns the slots and the line's height.
fn align_in_line(
    row: &Style,
    children: &[&Node],
    spans: &[(usize, usize)],
    height: Option<usize>,
) -> Arrangement {
    let measure = |index: usize, stretch_to: Option<usize>| {
        let width = spans[index].1 - children[index].style.margin.along(Axis::Horizontal);
        slot_height(children[index], width, height, stretch_to)
    };
    let line = height
        .filter(|_| !row.wrap)
        .or_else(|| (0..children.len()).map(|index| measure(index, None)).max())
        .unwrap_or_default();
    let mut slots = Vec::new();
    for (index, &(x, width)) in spans.iter().enumerate() {
        let align = children[index].style.align_in(row);
        let size = measure(index, (align == Align::Stretch).then_some(line));
        slots.push(Rect::new(x, align.offset(size, line), width, size));
    }
    Arrangement {
        slots,
        height: line,
    }
}

/// Arranges the flow of a row in content of this size.
///
/// A row that wraps is cut by [`break_into_lines`], going by the children's resting
/// sizes plus margins. Any other is one line, unless its flow is empty. Each line is
/// laid and aligned on its own. Lines follow each other from the top, a row gap apart,
/// even in a reversed row. The result's height is that of the lines and these gaps.
pub fn arrange_row(row: &Node, width: usize, height: Option<usize>) -> Arrangement {
    let (style, children) = (&row.style, row.flow());
    let items: Vec<FlexItem> = children
        .iter()
        .map(|child| row_item(child, width))
        .collect();
    let resting: Vec<usize> = items.iter().map(FlexItem::resting_size).collect();
    let outer = with_margins(&children, &resting, Axis::Horizontal);
    let limit = if style.wrap { width } else { usize::MAX };
    let mut all = Arrangement::default();
    let mut top = 0;
    for range in break_into_lines(&outer, limit, style.column_gap) {
        let members = &children[range.clone()];
        let spans = lay_line(style, members, &items[range], Axis::Horizontal, width);
        let line = align_in_line(style, members, &spans, height);
        all.slots
            .extend(line.slots.iter().map(|slot| slot.shifted(0, top)));
        all.height = top + line.height;
        top = all.height + style.row_gap;
    }
    all
}

/// Arranges the flow of a column in content of this size.
///
/// Each child gets its [`box_width`] in `width`, and its slot is placed across by its
/// alignment. Its item has its natural height at that width as the natural size, and
/// `height` as the basis. Unlike in a row, nothing keeps it from shrinking into its
/// content. The result's height is that of the resting sizes, the margins and the row
/// gaps. The children are laid as one line in `height`, or if that is unknown, in the
/// result's height.
pub fn arrange_column(column: &Node, width: usize, height: Option<usize>) -> Arrangement {
    let (style, children) = (&column.style, column.flow());
    let mut items = Vec::new();
    let mut across = Vec::new();
    for child in &children {
        let align = child.style.align_in(style);
        let inner = box_width(child, width, align);
        items.push(flex_item(
            &child.style,
            Axis::Vertical,
            height,
            natural_height(child, inner),
        ));
        let outer = inner + child.style.margin.along(Axis::Horizontal);
        across.push((align.offset(outer, width), outer));
    }
    let resting: Vec<usize> = items.iter().map(FlexItem::resting_size).collect();
    let needed = total_with_gaps(
        &with_margins(&children, &resting, Axis::Vertical),
        style.row_gap,
    );
    let slots = lay_line(
        style,
        &children,
        &items,
        Axis::Vertical,
        height.unwrap_or(needed),
    )
    .into_iter()
    .zip(across)
    .map(|((y, height), (x, width))| Rect::new(x, y, width, height))
    .collect();
    Arrangement {
        slots,
        height: needed,
    }
}
