//! Bodies among shapes and among each other.

mod links;
mod meeting;
mod places;
mod refusing;
mod shapes;
mod troupe;
