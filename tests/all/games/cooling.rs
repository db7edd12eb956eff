//! Cooling and atomic weights against their definitions, on random forms that nothing has reduced.

use std::cmp::Ordering::{Greater, Less};

use fastrand::Rng;
use gainsay_math::exact::Number;
use gainsay_math::partizan::Game;
use itertools::Itertools;

struct Form {
    value: Game,
    /// The places of earlier forms. One that was read from a text has none.
    options: [Vec<usize>; 2],
}

fn game(text: &str) -> Game {
    Game::read(text).unwrap()
}

/// In four layers above the starts. Both players can move in each.
fn for_random_forms(starts: &[&str], check: impl Fn(&[Form])) {
    for seed in crate::common::cases(120) {
        let mut random = Rng::with_seed(seed);
        let start = |text: &&str| Form { value: game(text), options: Default::default() };
        let mut forms = random.choose_multiple(starts, 4).into_iter().map(start).collect_vec();
        for _ in 0..4 {
            let earlier = forms.len();
            for _ in 0..3 {
                let options = [0, 1].map(|_| {
                    (0..random.usize(1..3)).map(|_| random.usize(..earlier)).collect_vec()
                });
                let values = |side: usize| options[side].iter().map(|&at| forms[at].value.clone());
                let value = Game::new(values(0).collect(), values(1).collect()).unwrap();
                forms.push(Form { value, options });
            }
        }
        check(&forms);
    }
}

fn is_integer(game: &Game) -> bool {
    game.as_number().is_some_and(|number| number.whole().is_ok())
}

/// `{left - change | right + change}`
fn taxed([left, right]: [Vec<Game>; 2], change: &Game) -> Game {
    let left = left.iter().map(|option| option.minus(change).unwrap()).collect();
    Game::new(left, right.iter().map(|option| option.plus(change).unwrap()).collect()).unwrap()
}

/// The tax rises in steps that miss no temperature of so shallow a form. A form is frozen once it
/// has been infinitesimally close to a number.
#[test]
fn cooling_follows_its_recursive_definition_and_is_additive() {
    for_random_forms(&["-3", "-2", "-1", "0", "0", "1", "2", "4"], |forms| {
        let mut frozen =
            forms.iter().map(|form| Some(form.value.clone()).filter(is_integer)).collect_vec();
        for step in -31..=128 {
            let tax = Number::fraction(step, 32);
            let mut cooled: Vec<Game> = Vec::new();
            for (form, frozen) in forms.iter().zip(&mut frozen) {
                let options = (form.options.each_ref())
                    .map(|side| side.iter().map(|&at| cooled[at].clone()).collect());
                let plain = (frozen.clone())
                    .unwrap_or_else(|| taxed(options, &Game::number(&tax).unwrap()));
                if plain.left_stop() == plain.right_stop() {
                    *frozen = Some(Game::number(plain.left_stop()).unwrap());
                }
                assert_eq!(form.value.cooled(&tax).unwrap(), plain, "{} by {tax}", form.value);
                cooled.push(plain);
            }
            for at in (9..forms.len()).filter(|_| step % 24 == 0) {
                let sum = forms[at].value.plus(&forms[at - 3].value).unwrap();
                assert_eq!(sum.cooled(&tax).unwrap(), cooled[at].plus(&cooled[at - 3]).unwrap());
            }
        }
    });
}

/// Norton's multiple of up.
fn ups(count: &Game) -> Game {
    if is_integer(count) {
        return game("^").times(count.left_stop()).unwrap();
    }
    let options = [count.left_options(), count.right_options()];
    taxed(options.map(|side| side.unwrap().iter().map(ups).collect()), &game("v2*"))
}

/// Whether a remote star hides the difference of the game and so many ups.
fn weighs(whole: &Game, weight: &Game) -> bool {
    let rest = whole.minus(&ups(weight)).unwrap();
    [("v*16", Greater), ("^*16", Less)]
        .into_iter()
        .all(|(bound, order)| rest.compare(&game(bound)).unwrap() == Some(order))
}

#[test]
fn a_game_is_its_atomic_weight_in_ups_but_for_a_remote_star_and_weights_add() {
    let fractional = std::cell::Cell::new(0);
    for_random_forms(&["0", "*", "*2", "*3", "^", "v*", "^2", "v2*", "^3*2", "v4"], |forms| {
        for (g, h) in forms.iter().zip(&forms[3..]).map(|(g, h)| (&g.value, &h.value)) {
            let weight = h.atomic_weight().unwrap();
            assert!(weighs(h, &weight), "{h} does not weigh {weight}");
            for wrong in ["1", "-1", "*"] {
                assert!(!weighs(h, &weight.plus(&game(wrong)).unwrap()), "{h}");
            }
            let sum = weight.plus(&g.atomic_weight().unwrap()).unwrap();
            assert_eq!(g.plus(h).unwrap().atomic_weight().unwrap(), sum, "{g} + {h}");
            fractional.set(fractional.get() + usize::from(!is_integer(&weight)));
        }
    });
    assert!(fractional.get() > 0);
}
