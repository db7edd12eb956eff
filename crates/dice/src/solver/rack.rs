//! Dice side by side in one buffer, so that a sweep can refill it without allocating.

use super::window::Window;

#[derive(Clone, Debug, Default)]
pub struct Rack {
    faces: Vec<u32>,
    spans: Vec<(u32, u32)>,
    /// The dice with distinct faces up to 8. If that is all of them, landings come from a table.
    pub(super) small: Vec<SmallDie>,
    largest_face: usize,
    pub(super) most_sides: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SmallDie {
    /// Bit `i` stands for the face `i + 1`.
    pub faces: u8,
    pub sides: u8,
    pub weight: i32,
}

impl Rack {
    pub fn clear(&mut self) {
        self.faces.clear();
        self.spans.clear();
        self.small.clear();
        self.largest_face = 0;
        self.most_sides = 0;
    }

    /// Adds a die whose faces ascend.
    pub fn push(&mut self, faces: &[u32]) {
        self.spans.push((self.faces.len() as u32, (self.faces.len() + faces.len()) as u32));
        self.faces.extend_from_slice(faces);
        let bits = faces.iter().fold(0u8, |bits, face| bits | 1u8.unbounded_shl(face - 1));
        if bits.count_ones() as usize == faces.len() {
            let weight = Window::weight(faces.len()) as i32;
            self.small.push(SmallDie { faces: bits, sides: faces.len() as u8, weight });
        }
        self.largest_face = self.largest_face.max(faces.last().map_or(0, |&face| face as usize));
        self.most_sides = self.most_sides.max(faces.len());
    }

    #[inline]
    pub fn die(&self, index: usize) -> &[u32] {
        let (start, end) = self.spans[index];
        &self.faces[start as usize..end as usize]
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.spans.iter().map(|&(start, end)| &self.faces[start as usize..end as usize])
    }

    pub fn largest_face(&self) -> usize {
        self.largest_face
    }
}

impl<'a> FromIterator<&'a [u32]> for Rack {
    fn from_iter<I: IntoIterator<Item = &'a [u32]>>(dice: I) -> Rack {
        let mut rack = Rack::default();
        dice.into_iter().for_each(|faces| rack.push(faces));
        rack
    }
}
