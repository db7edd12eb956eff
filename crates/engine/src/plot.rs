//! Pictures of a table: a point for each object, or a heat map where the points fill a grid.
//!
//! The table's stream gives the `points`, which `chart` lays out as a `figure` with an `axis` on
//! two sides and the key to its `colours`. Floats only place the marks.

mod axis;
mod chart;
mod colours;
mod figure;
mod points;
mod raster;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use itertools::{Itertools, chain};

use self::points::Points;
use crate::conjecture::pairs;
use crate::durable;
use crate::output::terminal::counted;
use crate::table::{Output, Table};

/// The file that is to hold a picture.
pub struct Plot {
    path: PathBuf,
    is_png: bool,
}

impl Plot {
    pub fn to(path: &Path) -> Result<Plot> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ending != "svg" && ending != "png" {
            bail!("the name {} must end in .svg or .png, which sets the format", path.display());
        }
        Ok(Plot { path: path.into(), is_png: ending == "png" })
    }

    /// The table's columns are x, y and perhaps the colour. It says what it drew. `out` hears only
    /// of progress.
    pub fn draw(&self, table: &Table, title: &str, out: &mut dyn Output) -> Result<String> {
        // The points may take long, so a folder that will not do is refused first.
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        durable::probe(folder.unwrap_or(Path::new(".")))?;
        let points = Points::of(table, out)?;
        let first = &table.conjectures[0];
        let mut count = counted(points.objects, "object");
        if first.joins_mirrors() && !table.is_ordered {
            count += " up to reversal";
        }
        if (points.spots.len() as u64) < points.objects {
            count += &format!(" on {}", counted(points.spots.len(), "point"));
        }
        let rules = (!first.is_one_of_many).then(|| pairs(&first.settings.rules));
        let caption = chain!([count.clone()], rules, [pairs(&first.settings.bounds)]);
        let figure = chart::draw(&points, title, &caption.filter(|it| !it.is_empty()).join("; "));
        let bytes = if self.is_png { figure.png()? } else { figure.svg()?.into_bytes() };
        out.progress(points.objects.into())?;
        durable::write(self.path.clone(), durable::text(bytes))?;
        let kind = if chart::fills_grid(&points) { "heat map" } else { "scatter plot" };
        Ok(format!("{}: a {kind} of {count}", self.path.display()))
    }
}
