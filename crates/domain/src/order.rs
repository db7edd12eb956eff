//! The objects of a space one after another, for tables.

/// One object, as `Space::in_order` hands it over.
pub enum Item<'a> {
    /// In normal form. It stands for its mirror too, if the domain has mirrors.
    Normal { size: u32, text: &'a str },
    /// The same for an object that is spelled `[1,2,3]`, and whose mirror is the reverse. A run of
    /// these with one size and length is evaluated as a batch; see `ObjectWorld::start_batch`.
    Numbers { size: u32, numbers: &'a [u32] },
    /// An object that is taken only as written, with its place in a list that has columns.
    Written { size: u32, text: &'a str, place: Option<usize> },
}

impl Item<'_> {
    pub fn size(&self) -> u32 {
        let (Item::Normal { size, .. } | Item::Numbers { size, .. } | Item::Written { size, .. }) =
            self;
        *size
    }
}

/// Takes the next object. An error says that it wants no more, and must be passed on at once.
pub type Visit<'a> = dyn FnMut(Item) -> anyhow::Result<()> + 'a;
