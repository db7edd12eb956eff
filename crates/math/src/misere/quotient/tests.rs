//! Holds the search and the verifier to plain game-tree search.

use std::collections::HashMap;
use std::rc::Rc;

use fastrand::Rng;
use itertools::Itertools;

use super::atoms::Atoms;
use super::verifier::{Verification, verify};
use super::*;

/// For each position, its options as sums of earlier positions.
type Ruleset = Vec<Vec<Vec<u32>>>;

struct TreeSearch<'a> {
    rules: &'a Ruleset,
    known: HashMap<Vec<u32>, bool>,
}

impl TreeSearch<'_> {
    fn new(rules: &Ruleset) -> TreeSearch<'_> {
        TreeSearch { rules, known: HashMap::new() }
    }

    fn is_p(&mut self, sum: &[u32]) -> bool {
        let sum = sum.iter().copied().sorted().collect_vec();
        if let Some(&is_p) = self.known.get(&sum) {
            return is_p;
        }
        let mut options = Vec::new();
        for (index, &part) in sum.iter().enumerate() {
            options.extend(
                self.rules[part as usize]
                    .iter()
                    .map(|left| [&sum[..index], left, &sum[index + 1..]].concat()),
            );
        }
        let is_p = !options.is_empty() && !options.iter().any(|option| self.is_p(option));
        self.known.insert(sum, is_p);
        is_p
    }
}

/// Position `n` is a row of `n` pins.
fn kayles(max: u32) -> Ruleset {
    let knock_down = |left: u32| (0..=left / 2).map(move |part| vec![part, left - part]);
    (0..=max).map(|pins| (pins.saturating_sub(2)..pins).flat_map(knock_down).collect()).collect()
}

fn nim(max: u32) -> Ruleset {
    (0..=max).map(|heap| (0..heap).map(|left| vec![left]).collect()).collect()
}

fn random_ruleset(rng: &mut Rng, positions: u32) -> Ruleset {
    let mut rules = vec![vec![]];
    for position in 1..positions {
        let options = rng.usize(1..=4);
        rules.push((0..options).map(|_| random_sum(rng, position, 2)).collect());
    }
    rules
}

fn random_sum(rng: &mut Rng, positions: u32, most_parts: usize) -> Vec<u32> {
    (0..rng.usize(0..=most_parts)).map(|_| rng.u32(0..positions)).collect()
}

fn quotient_of(rules: &Ruleset) -> Quotient {
    let mut search = QuotientBuilder::new(Budget::default());
    for options in rules {
        search.add(options.clone()).unwrap();
    }
    search.commit();
    search.into_committed()
}

fn says_p(quotient: &Quotient, sum: &[u32]) -> bool {
    quotient.bipartite.is_p[quotient.image_of_sum(sum) as usize]
}

fn failure_of(rules: &Ruleset, proposal: &Quotient) -> Option<Vec<u32>> {
    let mut atoms = Atoms::new();
    for (position, options) in (0..).zip(rules) {
        assert_eq!(atoms.intern(options.iter().map(|sum| sum[..].into()).collect()), position);
    }
    match verify(&atoms, proposal, &Budget::default()).unwrap() {
        Verification::Verified(_) => None,
        Verification::Wrong(failure) => Some(failure),
    }
}

/// The submonoid that these images generate, with the same P elements.
fn with_images(quotient: &Quotient, images: Vec<Element>) -> Quotient {
    let product = |x, y| quotient.monoid().product(x, y);
    let generated =
        Monoid::generate(Monoid::IDENTITY, images, product, &Budget::default()).unwrap();
    let is_p = generated.values.iter().map(|&old| quotient.bipartite.is_p[old as usize]).collect();
    Quotient {
        bipartite: Rc::new(Bipartite { monoid: generated.monoid, is_p }),
        images: generated.images,
    }
}

fn with_flipped(quotient: &Quotient, element: Element) -> Quotient {
    let mut copy = with_images(quotient, quotient.images.clone());
    Rc::get_mut(&mut copy.bipartite).unwrap().is_p[element as usize] ^= true;
    copy
}

fn assert_rejected_at_its_least_wrong_sum(
    rules: &Ruleset,
    search: &mut TreeSearch,
    wrong: &Quotient,
) {
    let failure = failure_of(rules, wrong).expect("the verifier accepted a wrong monoid");
    assert_ne!(says_p(wrong, &failure), search.is_p(&failure), "{failure:?} is no failure");
    let sums = (0..=3)
        .flat_map(|parts| (1..rules.len() as u32).rev().combinations_with_replacement(parts));
    for lesser in sums.filter(|sum| *sum < failure) {
        assert_eq!(
            says_p(wrong, &lesser),
            search.is_p(&lesser),
            "{lesser:?} fails before {failure:?}"
        );
    }
}

#[test]
fn quotients_of_random_rulesets_agree_with_tree_search_and_are_reduced() {
    let mut rng = Rng::with_seed(1);
    let mut wild = 0;
    let rulesets = if std::env::args().any(|flag| flag == "--include-ignored") { 300 } else { 40 };
    for _ in 0..rulesets {
        let rules = random_ruleset(&mut rng, 6);
        let (quotient, mut search) = (quotient_of(&rules), TreeSearch::new(&rules));
        for _ in 0..100 {
            let sum = random_sum(&mut rng, 6, 7);
            assert_eq!(says_p(&quotient, &sum), search.is_p(&sum), "{sum:?} in {rules:?}");
        }
        let Bipartite { monoid, is_p } = &*quotient.bipartite;
        let outcomes =
            |x| monoid.multiples(x).into_iter().map(|product| is_p[product as usize]).collect_vec();
        assert!(
            monoid.elements().map(outcomes).all_unique(),
            "two elements are alike in {rules:?}"
        );
        wild += usize::from(quotient.bipartite.known_name().is_none());
    }
    assert!(wild > rulesets / 75, "only {wild} rulesets were wild");
}

#[test]
fn the_verifier_rejects_every_change_of_one_outcome() {
    let rules = kayles(12);
    let (right, mut search) = (quotient_of(&rules), TreeSearch::new(&rules));
    assert_eq!(failure_of(&rules, &right), None);
    for element in right.monoid().elements() {
        assert_rejected_at_its_least_wrong_sum(&rules, &mut search, &with_flipped(&right, element));
    }
}

#[test]
fn the_verifier_rejects_every_change_of_one_image() {
    let rules = kayles(11);
    let (right, mut search) = (quotient_of(&rules), TreeSearch::new(&rules));
    for (heap, element) in (1..rules.len()).cartesian_product(right.monoid().elements()) {
        let mut images = right.images.clone();
        if std::mem::replace(&mut images[heap], element) != element {
            assert_rejected_at_its_least_wrong_sum(
                &rules,
                &mut search,
                &with_images(&right, images),
            );
        }
    }
}

#[test]
fn the_verifier_rejects_a_monoid_that_is_right_for_all_sums_of_fewer_than_a_hundred_parts() {
    let counted =
        Monoid::generate(0, [0, 1], |x, y| u32::min(x + y, 100), &Budget::default()).unwrap();
    let is_p = counted.values.iter().map(|heaps| heaps % 2 == 1).collect();
    let wrong = Quotient {
        bipartite: Rc::new(Bipartite { monoid: counted.monoid, is_p }),
        images: counted.images,
    };
    assert_eq!(failure_of(&nim(1), &wrong), Some(vec![1; 101]));
}

#[test]
fn a_search_falls_back_on_its_last_commit() {
    let mut search = QuotientBuilder::new(Budget::default());
    for (heap, options) in nim(9).into_iter().enumerate() {
        search.add(options).unwrap();
        if heap == 2 {
            search.commit();
        }
    }
    let quotient = search.into_committed();
    assert_eq!((quotient.monoid().order(), quotient.images.len()), (6, 3));
}

#[test]
fn a_name_does_not_depend_on_the_choice_of_generators() {
    let tame = quotient_of(&nim(7));
    let renamed = with_images(&tame, tame.images.iter().rev().copied().collect());
    assert_ne!(
        Presentation::of(renamed.monoid()).relations,
        Presentation::of(tame.monoid()).relations
    );
    assert_eq!(renamed.bipartite.known_name().as_deref(), Some("T_3"));
}

#[test]
fn the_right_order_and_number_of_p_elements_do_not_earn_a_name() {
    let tame = quotient_of(&nim(3));
    let moved = with_flipped(&with_flipped(&tame, tame.image_of_sum(&[2, 2])), tame.images[2]);
    assert_eq!((moved.bipartite.p_elements().count(), moved.bipartite.known_name()), (2, None));
    for order in [6, 8, 10] {
        let monoid =
            Monoid::generate(0, [1], |x, y| (x + y) % order, &Budget::default()).unwrap().monoid;
        let is_p = monoid.elements().map(|element| element == 1 || element == 4).collect();
        assert_eq!(Bipartite { monoid, is_p }.known_name(), None);
    }
}
