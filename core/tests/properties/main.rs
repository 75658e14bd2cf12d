//! Seeded tests of what must hold for any input.

mod matcher;
mod naive;
mod pace;
mod saved;
mod statuses;
mod threads;
mod visits;
