//! Whole columns, for `crawlrules.columns`.

mod arrow;
mod cells;
mod column;
mod objects;
mod origins;
mod statuses;
mod table;
mod urls;

pub use statuses::classify_column;
pub use table::Positions;
pub use urls::check_column;
