//! Objects that follow one another, as one thread's share of a table.

use gainsay_domain::Item;

pub enum Page {
    Spelled(Vec<Spelled>),
    Numbers(Sequences),
}

pub struct Spelled {
    pub size: u32,
    pub text: String,
    pub has_mirror: bool,
    /// In a list that has columns.
    pub place: Option<usize>,
}

/// Objects of one size, which are equally long sequences.
pub struct Sequences {
    pub size: u32,
    pub length: usize,
    pub count: usize,
    numbers: Vec<u32>,
}

impl Sequences {
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.count).map(|place| &self.numbers[place * self.length..][..self.length])
    }
}

impl Page {
    /// An empty page that `item` fits.
    pub fn for_item(item: &Item) -> Page {
        match *item {
            Item::Numbers { size, numbers } => {
                let length = numbers.len();
                Page::Numbers(Sequences { size, length, count: 0, numbers: Vec::new() })
            }
            Item::Normal { .. } | Item::Written { .. } => Page::Spelled(Vec::new()),
        }
    }

    /// Adds the item if it is like those before it, and says whether it was.
    pub fn add(&mut self, item: &Item) -> bool {
        match (self, item) {
            (Page::Spelled(objects), &Item::Normal { size, text }) => {
                objects.push(Spelled { size, text: text.into(), has_mirror: true, place: None })
            }
            (Page::Spelled(objects), &Item::Written { size, text, place }) => {
                objects.push(Spelled { size, text: text.into(), has_mirror: false, place })
            }
            (Page::Numbers(page), &Item::Numbers { size, numbers })
                if (size, numbers.len()) == (page.size, page.length) =>
            {
                page.numbers.extend_from_slice(numbers);
                page.count += 1;
            }
            _ => return false,
        }
        true
    }

    pub fn objects(&self) -> usize {
        match self {
            Page::Spelled(objects) => objects.len(),
            Page::Numbers(page) => page.count,
        }
    }
}
