//! The games of the program. Each has a line here, and no other module names one.

use std::sync::Arc;

use gainsay_continuous::ContinuousDice;
use gainsay_dice::Dice;
use gainsay_domain::registry::{self, Registry};
use gainsay_endnim::EndNim;
use gainsay_math::order::Order;
use gainsay_rules::file::FileGame;
use gainsay_rules::heap::Heap;
use include_dir::{Dir, include_dir};

pub static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/games");

pub fn install() {
    registry::install(|| {
        let shipped = FILES.files().filter_map(|file| {
            Some((file.path().to_str()?.strip_suffix(".toml")?, file.contents_utf8()?))
        });
        Registry {
            built_in: vec![
                Arc::new(Dice::default()),
                // Of two games that recognise a spelling, the later takes it.
                Arc::new(ContinuousDice::default()),
                Arc::new(EndNim::default()),
                Arc::new(Heap::default()),
            ],
            shipped: shipped.ordered().collect(),
            read: |name, text| Ok(Arc::new(FileGame::new(name, text)?)),
            specimen: || Arc::new(FileGame::specimen()),
        }
    });
}
