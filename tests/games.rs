//! Games in files, as a user meets them.

pub mod common;

mod games {
    mod limits;
    mod loading;
    mod rules;
    mod showing;
    mod solving;
    mod values;
}
