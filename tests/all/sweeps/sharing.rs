//! Sweeps that share a pass give the bytes that each gives alone.

use gainsay_domain::totals::Totals;
use gainsay_engine::sweep::parts::Done;

use super::*;

fn rows(claim: &str, boxes: u32) -> String {
    format!("domain = 'endnim'\nclaim = '{claim}'\nbounds.max_boxes = {boxes}\n")
}

fn begun(text: &str, method: Method, plan: Plan) -> Job {
    let conjecture = load(text, method);
    Job::new(conjecture.clone(), plan, Snapshot::new(&conjecture, &plan))
}

fn board_of(jobs: impl IntoIterator<Item = Job>) -> Board {
    let mut board = Board::default();
    board.jobs.extend(jobs.into_iter().enumerate());
    board
}

/// Runs some of the jobs for a while and stops them, a few times over, and then finishes them all.
/// Gives the number of rides too.
fn finish_in_changing_company(mut jobs: Vec<Job>, random: &mut Rng) -> (Vec<Job>, usize) {
    let mut rides = 0;
    for _ in 0..random.usize(..4) {
        let chosen = (0..jobs.len()).filter(|_| random.bool()).collect_vec();
        let mut board = board_of(chosen.iter().map(|&place| reopened(&jobs[place])));
        rides += advance(&mut board, random.usize(..60), Some(random));
        for (&place, job) in chosen.iter().zip(board.jobs.values()) {
            jobs[place] = reopened(job);
        }
    }
    let mut board = board_of(jobs);
    rides += advance(&mut board, usize::MAX, random.bool().then_some(random));
    (board.jobs.into_values().collect(), rides)
}

/// Gives the number of rides.
fn assert_company_changes_nothing(texts: &[String], random: &mut Rng) -> usize {
    let plan = Plan { first: random.usize(..4) == 0, ..PLAN };
    let method = random.choice([Method::Auto, Method::Bulk]).unwrap();
    let mut rides = 0;
    let mut run = |shard| {
        let jobs = texts.iter().map(|text| begun(text, method, Plan { shard, ..plan }));
        let (jobs, more) = finish_in_changing_company(jobs.collect(), &mut random.fork());
        rides += more;
        jobs
    };
    let whole = run(None);
    let shards = [0, 1].map(|index| Shard { index, count: 2 });
    let shards = shards.map(|shard| (shard, run(Some(shard))));
    for (place, text) in texts.iter().enumerate() {
        let expected = spelled(&sweep(text, method, plan, None));
        assert_eq!(spelled(&whole[place].findings()), expected, "{text}");
        let conjecture = whole[place].conjecture();
        let parts =
            shards.iter().map(|(shard, jobs)| (String::new(), *shard, jobs[place].snapshot()));
        let merged = merge(conjecture, &plan, parts.collect()).unwrap().snapshot;
        let merged = finish(conjecture, plan, merged, None);
        assert_eq!(spelled(&merged.findings()), expected, "in shards\n{text}");
    }
    rides
}

#[test]
fn random_claims_give_the_same_bytes_in_any_company_through_stops_and_shards() {
    let rides = cases(48).map(|seed| {
        let random = &mut Rng::with_seed(seed);
        let texts = (0..5).map(|_| claims::endnim_file(random)).collect_vec();
        assert_company_changes_nothing(&texts, random)
    });
    assert!(rides.sum::<usize>() > 100);
}

/// Only from 14 boxes on does a block have more than one way to cut its ends.
#[test]
fn counts_by_class_serve_claims_that_are_listed_bounded_or_end_in_an_error() {
    for seed in cases(2) {
        let random = &mut Rng::with_seed(seed);
        let rules = ["", "rules.take = [2, 3]"][seed as usize % 2];
        let mut text = |claim, more| rows(claim, random.u32(14..=16)) + more + "\n" + rules;
        let texts = [
            text("tame(row)", "tally.genus = 'genus(row)'"),
            text("boxes < 14 or nim_value(row) != 2", ""),
            text("nim_value(row) != 1 or row[0] > 1", "tally.value = 'nim_value(row)'"),
            text("is_p(row)", "bounds.min_stacks = 7"),
            text("is_p(row, 1)", "bounds.max_height = 5"),
            text("boxes < 14 or 1 / nim_value(row) > 0", ""),
        ];
        assert!(assert_company_changes_nothing(&texts, random) > 20);
    }
}

/// The seats of the first turn after each job has had one that cost so much.
fn seats_after(texts: &[String], costs: &[Cost]) -> Vec<usize> {
    let mut board = board_of(texts.iter().map(|text| begun(text, Method::Auto, PLAN)));
    for (job, &cost) in board.jobs.values_mut().zip_eq(costs) {
        job.take(0, false).unwrap();
        job.complete(0, Done::Swept(Totals::new(PLAN.keep), Vec::new()), cost);
    }
    board.take().unwrap().seats.iter().map(|seat| seat.index).collect()
}

#[test]
fn a_pass_is_shared_only_under_the_same_rules_and_by_claims_that_cost_less_than_it() {
    let text = rows("tame(row)", 22) + "bounds.min_boxes = 20\n";
    let costing = |paid| Cost { paid, spared: 0.0, solving: 0.1 };
    let texts = [text.clone(), text.clone() + "rules.take = [2, 3]", text.clone(), text];
    let seats = seats_after(&texts, &[0.1, 0.11, 0.15, 0.3].map(costing));
    assert_eq!(seats, [0, 2]);
    let slow_leader = Cost { paid: 0.05, spared: 0.0, solving: 0.01 };
    let seats = seats_after(&texts[2..], &[slow_leader, costing(0.1)]);
    assert_eq!(seats, [0]);
}

#[test]
fn a_fresh_sweep_alone_overtakes_a_shared_one_only_after_as_much_work() {
    let after = |paid, spared| {
        let mut job = begun(&rows("tame(row)", 9), Method::Auto, PLAN);
        job.take(0, false).unwrap();
        let mut totals = Totals::new(PLAN.keep);
        totals.sizes.entry(8).or_default();
        job.complete(0, Done::Swept(totals, Vec::new()), Cost { paid, spared, solving: 0.0 });
        reopened(&job).snapshot()
    };
    let shared = after(10.0, 50.0).worth();
    assert!(!after(59.0, 0.0).overtakes(shared));
    assert!(after(61.0, 0.0).overtakes(shared));
}
