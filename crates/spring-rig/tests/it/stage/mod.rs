//! Bodies among shapes and among each other.

mod independence;
mod links;
mod meeting;
mod overlaps;
mod places;
mod refusing;
mod shapes;
mod troupe;
