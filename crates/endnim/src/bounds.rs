//! The bounds of a sweep of rows.

use gainsay_domain::Bound;
use gainsay_math::limits::BOXES;

pub const MIN_BOXES: Bound =
    Bound::sweep("min_boxes", 0, BOXES, Some(1), "The fewest boxes in a row.");
pub const MAX_BOXES: Bound = Bound::sweep(
    "max_boxes",
    0,
    BOXES,
    None,
    "The most boxes. A sweep needs this, or both max_stacks and max_height.",
);
pub const MIN_STACKS: Bound =
    Bound::sweep("min_stacks", 0, BOXES, None, "The fewest stacks in a row.");
pub const MAX_STACKS: Bound =
    Bound::sweep("max_stacks", 1, BOXES, None, "The most stacks in a row.");
pub const MAX_HEIGHT: Bound =
    Bound::sweep("max_height", 1, BOXES, None, "The most boxes in a stack.");

/// In a sweep bounded by `max_boxes` alone.
pub const SWEPT_BOXES: u32 = 63;
