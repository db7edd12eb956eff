//! Games in files, as a user meets them.

mod chance;
mod cooling;
mod limits;
mod loading;
mod normal;
mod pictures;
mod rules;
mod showing;
mod solving;
mod values;
