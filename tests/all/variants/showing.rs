//! `show`, `explain` and the pictures under the variants.

use crate::common::{Desk, Ran};

fn show(desk: &Desk, flags: &str) -> Ran {
    desk.line(&format!("show {{(1,2),(1,3),(2,3)}} {flags}")).exits(0)
}

#[test]
fn show_gives_the_chances_of_the_variant_and_claims_no_limit() {
    let desk = Desk::new();
    for (rule, chance) in [
        ("min_rolls=2", "27/32"),
        ("max_rolls=2", "19/32"),
        ("blocks=1", "33/64"),
        ("players=3", "21/128"),
    ] {
        desk.write("chances.csv", show(&desk, &format!("--csv --set {rule}")).stdout);
        assert_eq!(desk.column("chances.csv", "p(k)")[9], chance);
        show(&desk, &format!("--set {rule}")).prints(rule).prints("converges  unknown");
    }
    show(&desk, "--set blocks=0").prints("converges  true");
}

#[test]
fn show_gives_every_seat_of_many_players() {
    let desk = Desk::new();
    desk.write("chances.csv", show(&desk, "--csv --set players=3").stdout);
    let seats = ["p(k)", "p_seat(1,k)", "p_seat(2,k)"].map(|name| desk.column("chances.csv", name));
    // From 3 counters, (1,3) and (2,3) both win half the time, and the first of them leaves 2.
    assert_eq!(seats.map(|chances| chances[2].clone()), ["1/2", "1/2", "0"]);
}

#[test]
fn a_die_that_is_better_than_p_is_called_blocked() {
    let desk = Desk::new();
    show(&desk, "--set blocks=1").prints("1.0000 x");
    desk.write(
        "c.toml",
        "domain = 'dice'\nclaim = 'p(2) == 1'\nrules.blocks = 1\nbounds.max_face = 3",
    );
    desk.line("explain c.toml {(1,2),(2,3)}").exits(0).prints("blocked, ahead by 0.50");
}

#[test]
fn a_picture_names_its_rules_and_measures_from_a_fair_share() {
    let desk = Desk::new();
    for (flags, share, rules) in [
        ("--set players=3", "− 1/3|", "players=3"),
        ("--set players=4 --set play=misere", "− 3/4|", "misère play, players=4"),
        ("--set blocks=1", "− 1/2|", "blocks=1"),
    ] {
        show(&desk, &format!("--svg p.svg {flags}"));
        let picture = desk.read("p.svg");
        assert!(picture.contains(share) && picture.contains(rules), "{picture}");
    }
}
