//! JSON that states its format. A later format may have any shape, and is refused as such.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
struct Version {
    format: u64,
}

/// Only what cannot be parsed is gone through again, for its format alone.
pub fn parse<T: DeserializeOwned>(
    path: &Path,
    text: &str,
    newest: u64,
    format: fn(&T) -> u64,
) -> Result<T> {
    let parsed = serde_json::from_str(text);
    refuse_newer(path, parsed.as_ref().ok().map(format).or_else(|| format_of(text)), newest)?;
    parsed.with_context(|| format!("{} is damaged", path.display()))
}

pub fn format_of(text: &str) -> Option<u64> {
    serde_json::from_str(text).ok().map(|Version { format }| format)
}

pub fn refuse_newer(path: &Path, format: Option<u64>, newest: u64) -> Result<()> {
    let (path, format) = (path.display(), format.unwrap_or(newest));
    ensure!(format <= newest, "{path} has format {format}, which needs a newer gainsay");
    Ok(())
}
