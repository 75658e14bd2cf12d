//! Seeded tests of what must hold for any input.

mod batches;
mod hosts;
mod matcher;
mod naive;
mod outages;
mod pace;
mod saved;
mod statuses;
mod threads;
mod visits;
