//! Polyhedral cones in exact integers, by the double description method (Motzkin and others, 1953).

use dashu_base::{Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use smallvec::SmallVec;

pub type Vector = Vec<IBig>;

pub fn dot(a: &[IBig], b: &[IBig]) -> IBig {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

pub fn negated(vector: &[IBig]) -> Vector {
    vector.iter().map(|x| -x).collect()
}

pub fn unit(dimension: usize, axis: usize) -> Vector {
    (0..dimension).map(|i| IBig::from(i == axis)).collect()
}

/// The same direction in the smallest integers.
pub fn primitive(mut vector: Vector) -> Vector {
    let divisor =
        vector.iter().filter(|x| !x.is_zero()).fold(UBig::ZERO, |g, x| g.gcd(x.unsigned_abs()));
    if divisor > UBig::ONE {
        vector.iter_mut().for_each(|x| *x /= &divisor);
    }
    vector
}

/// The direction of `s·a − t·b`.
fn combined(s: &IBig, a: &[IBig], t: &IBig, b: &[IBig]) -> Vector {
    primitive(a.iter().zip(b).map(|(x, y)| s * x - t * y).collect())
}

/// The cuts whose planes hold a ray, one bit each.
#[derive(Clone, Default)]
struct Planes(SmallVec<[u64; 4]>);

impl Planes {
    fn insert(&mut self, cut: usize) {
        self.0.resize(self.0.len().max(cut / 64 + 1), 0);
        self.0[cut / 64] |= 1 << (cut % 64);
    }

    fn shared(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect())
    }

    fn within(&self, other: &Self) -> bool {
        self.0.iter().enumerate().all(|(i, bits)| bits & !other.0.get(i).unwrap_or(&0) == 0)
    }

    fn len(&self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }
}

/// A closed cone: sums of any multiples of the lines and non-negative multiples of the rays.
#[derive(Clone)]
pub struct Cone {
    dimension: usize,
    lines: Vec<Vector>,
    rays: Vec<(Vector, Planes)>,
    cuts: usize,
}

impl Cone {
    pub fn everything(dimension: usize) -> Self {
        let lines = (0..dimension).map(|axis| unit(dimension, axis)).collect();
        Self { dimension, lines, rays: Vec::new(), cuts: 0 }
    }

    pub fn lines(&self) -> &[Vector] {
        &self.lines
    }

    pub fn rays(&self) -> impl Iterator<Item = &Vector> {
        self.rays.iter().map(|(ray, _)| ray)
    }

    /// Vectors whose non-negative combinations are the cone.
    pub fn generators(&self) -> Vec<Vector> {
        let lines = self.lines.iter().flat_map(|line| [line.clone(), negated(line)]);
        lines.chain(self.rays().cloned()).collect()
    }

    /// Whether `normal · x > 0` somewhere in the cone.
    pub fn reaches(&self, normal: &[IBig]) -> bool {
        self.lines.iter().any(|line| !dot(line, normal).is_zero())
            || self.rays().any(|ray| dot(ray, normal) > IBig::ZERO)
    }

    /// Keeps the part where `normal · x ≥ 0`.
    pub fn cut(&mut self, normal: &[IBig]) {
        match self.lines.iter().position(|line| !dot(line, normal).is_zero()) {
            Some(crossing) => self.cut_line(crossing, normal),
            None => self.cut_rays(normal),
        }
    }

    /// Slides every generator along the line into the plane, and keeps half of that line.
    fn cut_line(&mut self, crossing: usize, normal: &[IBig]) {
        let mut line = self.lines.swap_remove(crossing);
        if dot(&line, normal) < IBig::ZERO {
            line = negated(&line);
        }
        let height = dot(&line, normal);
        for other in &mut self.lines {
            *other = combined(&height, other, &dot(other, normal), &line);
        }
        for (ray, planes) in &mut self.rays {
            *ray = combined(&height, ray, &dot(ray, normal), &line);
            planes.insert(self.cuts);
        }
        let mut planes = Planes::default();
        (0..self.cuts).for_each(|cut| planes.insert(cut));
        self.rays.push((line, planes));
        self.cuts += 1;
    }

    /// Replaces the rays below the plane by the crossings of the edges that leave them.
    fn cut_rays(&mut self, normal: &[IBig]) {
        let heights: Vec<IBig> = self.rays().map(|ray| dot(ray, normal)).collect();
        let side = |sign| {
            (0..heights.len()).filter(|&i| heights[i].cmp(&IBig::ZERO) == sign).collect::<Vec<_>>()
        };
        let above = side(std::cmp::Ordering::Greater);
        let below = side(std::cmp::Ordering::Less);
        if below.is_empty() {
            return;
        }
        let planes_of_an_edge = (self.dimension - self.lines.len()).saturating_sub(2);
        let mut crossings = Vec::new();
        for (&i, &j) in itertools::iproduct!(&above, &below) {
            let mut planes = self.rays[i].1.shared(&self.rays[j].1);
            if planes.len() >= planes_of_an_edge
                && self.rays.iter().filter(|ray| planes.within(&ray.1)).count() == 2
            {
                planes.insert(self.cuts);
                let ray = combined(&heights[i], &self.rays[j].0, &heights[j], &self.rays[i].0);
                crossings.push((ray, planes));
            }
        }
        let old_rays = std::mem::replace(&mut self.rays, crossings);
        for ((ray, mut planes), height) in old_rays.into_iter().zip(heights) {
            if height.is_zero() {
                planes.insert(self.cuts);
            }
            if height >= IBig::ZERO {
                self.rays.push((ray, planes));
            }
        }
        self.cuts += 1;
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn cut_by(dimension: usize, normals: &[Vector]) -> Cone {
        let mut cone = Cone::everything(dimension);
        normals.iter().for_each(|normal| cone.cut(normal));
        cone
    }

    #[test]
    fn the_generators_span_exactly_the_points_that_pass_every_cut() {
        let mut rng = fastrand::Rng::with_seed(1);
        let passes = |normals: &[Vector], point: &Vector| {
            normals.iter().all(|normal| dot(normal, point) >= IBig::ZERO)
        };
        let grid = (0..4).map(|_| (-2..=2).map(IBig::from)).multi_cartesian_product().collect_vec();
        for _ in 0..200 {
            let normals =
                (0..rng.usize(..8)).map(|_| grid[rng.usize(..grid.len())].clone()).collect_vec();
            let generators = cut_by(4, &normals).generators();
            assert!(generators.iter().all(|generator| passes(&normals, generator)));
            let facets = cut_by(4, &generators).generators();
            assert!(
                grid.iter().all(|point| passes(&facets, point) == passes(&normals, point)),
                "{normals:?}"
            );
        }
    }
}
