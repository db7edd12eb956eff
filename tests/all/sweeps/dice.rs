//! The fast paths of dice claims.

use gainsay_engine::sweep::parts::Cut;

use super::*;

fn file(claim: &str, bounds: &str) -> String {
    format!("domain = 'dice'\nclaim = '{claim}'\nbounds = {{ min_sides = 2, {bounds} }}")
}

#[test]
fn long_horizons_agree_with_the_plain_solver() {
    let claims = [
        "all(abs(p(k) - 1/2) <= 0.95**k for k in piles[60:])",
        "all(p(k) * q(k) <= p(k - 2) * q(k - 2) for k in piles[60:])",
        "all(p(k) == max(p(d, k) for d in dice) for k in piles)",
        "p_in(dice + [(1, 3)], horizon) - p(horizon) > 1e-20",
        "mean(p(k) for k in piles) < 1/2 + 1 / (p(horizon) - 1) / 1000",
    ];
    for (seed, claim) in (0..).zip(claims) {
        let text = file(claim, "max_face = 3, horizon = 120");
        assert_every_way_agrees(&text, &mut Rng::with_seed(seed), u128::MAX);
    }
}

#[test]
fn slow_parts_are_named_and_fast_ones_are_not() {
    let cases = [
        ("sum(len(d) for d in dice) > 2", Some("forces single sets")),
        ("sorted([p(900), 0])[0] == 0", Some("lowest terms")),
        ("abs(p(900) - p(899)) * 2 < 3", None),
        ("gcd([f for d in dice for f in d]) == 1", None),
        ("max(d[0] - e[0] for d in dice for e in dice) < 2", None),
        ("p_in(dice + [(1, 2)], 9) >= 1/2", None),
    ];
    for (claim, expected) in cases {
        let conjecture = load(&file(claim, "max_face = 3"), Method::Bulk);
        let tasks = conjecture.space.tasks(0).into_iter().map(|task| (task, 1.0)).collect_vec();
        let mut worker = conjecture.space.worker();
        for (task, _) in &tasks {
            let deadline = Instant::now() + Duration::from_secs(3600);
            worker.run(task, &mut Sink::new(1, Cutoffs::closed(), deadline)).unwrap();
        }
        let slow_parts = worker
            .sample(&tasks, gainsay_domain::Effort::patient(Duration::ZERO))
            .unwrap()
            .slow_parts;
        let causes = slow_parts.iter().map(|part| part.cause).collect_vec();
        assert_eq!(causes.len(), usize::from(expected.is_some()), "{claim}: {causes:?}");
        assert!(causes.iter().zip(expected).all(|(cause, words)| cause.contains(words)), "{claim}");
    }
}

/// The digests are those that the first release stored.
#[test]
fn shards_keep_their_cut_and_add_up_when_single_sets_are_swept_as_families() {
    let cases = [
        ("gcd([f for d in dice for f in d]) == 1", Method::Auto, "ef3532796b647664"),
        ("p_in(dice + [(1, 2)], 9) >= 1/2", Method::Bulk, "6f925d5ec2ae5174"),
        ("max(p(d, 7) for d in dice) > 1/2", Method::Bulk, "c2fa06c1c8748c5d"),
    ];
    for (claim, method, digest) in cases {
        let text = file(claim, "max_face = 5, max_dice = 4");
        let space = &load(&text, method).space;
        let cut = Cut::new(&mut *space.worker(), &space.tasks(5)[0], 2).unwrap();
        assert!(cut.digest.starts_with(digest), "{claim}");
        if method == Method::Auto {
            let single = sweep(&text, Method::Single, PLAN, None);
            assert_eq!(spelled(&sweep_in_shards(&text, method, PLAN, 2)), spelled(&single));
        }
    }
}
